package pintail.ducc.admin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.cli.shell.PropertiesText;
import pintail.client.Failure;
import pintail.client.LocalHost;
import pintail.client.TextFiles;
import pintail.protocol.state.Hosts;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Sizes;

/** Reads a site's DUCC properties, and translates them into Pintail's settings. */
final class SiteProperties {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^{}]+)}");
    private static final int MAX_PLACEHOLDER_DEPTH = 20;
    private static final int MAX_VALUE_LENGTH = 64 * 1024;
    private static final String HEAD = "ducc.head";
    private static final String HEARTBEAT = "ducc.agent.node.metrics.publish.rate";
    private static final String STABILITY = "ducc.rm.node.stability";

    private final Map<String, String> written;
    private final Map<String, String> filledIn = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private final SortedMap<Setting, String> settings = new TreeMap<>();

    /** Refuses a value that counts and is bad. */
    SiteProperties(Map<String, String> written) {
        this.written = written;
        take("ducc.agent.launcher.process.stop.timeout", Setting.STOP_TIMEOUT, text -> whole(text) + "ms");
        take(
                "ducc.rm.default.memory",
                Setting.DEFAULT_MEMORY,
                text -> Sizes.formatExactly(Sizes.parse(text, Sizes.GIB)));
        Optional<Integer> beat = read(HEARTBEAT, SiteProperties::whole);
        Optional<Integer> missed = read(STABILITY, SiteProperties::whole);
        if (beat.isPresent() || missed.isPresent()) {
            settings.put(Setting.NODE_TIMEOUT, (long) beat.orElse(30_000) * missed.orElse(6) + "ms");
        }
        for (Setting setting : Setting.values()) {
            // Under this key DUCC has its own broker's address, and the folder is the one that is being read.
            if (setting != Setting.BROKER_URL && setting != Setting.SITE_FOLDER) {
                take(
                        setting.key(),
                        setting,
                        text -> setting == Setting.START_TYPE && text.equalsIgnoreCase("hot") ? "warm" : text);
            }
        }
        if (!settings.containsKey(Setting.LISTEN) && !settings.containsKey(Setting.ADVERTISE)) {
            read(HEAD, SiteProperties::thisMachine)
                    .filter(host -> !Hosts.isLoopback(host))
                    .ifPresent(host -> settings.put(Setting.ADVERTISE, host));
        }
        if (settings.containsKey(Setting.ADVERTISE)
                && !Hosts.isLoopback(requireNonNull(settings.get(Setting.ADVERTISE)))) {
            settings.putIfAbsent(Setting.LISTEN, "0.0.0.0");
        }
    }

    /** DUCC makes its {@code ducc.properties} of the other two, so that counts only where the defaults are missing. */
    static SiteProperties in(Path folder) throws IOException {
        Path defaults = folder.resolve("default.ducc.properties");
        Map<String, String> written = new TreeMap<>();
        for (Path file : List.of(
                Files.exists(defaults) ? defaults : folder.resolve("ducc.properties"),
                folder.resolve("site.ducc.properties"))) {
            try {
                written.putAll(PropertiesText.parse(Files.exists(file) ? TextFiles.read(file) : "", Set.of()));
            } catch (Refusal malformed) {
                throw Failure.failed(file + ": " + malformed.getMessage());
            }
        }
        written.putIfAbsent("DUCC_HOME", String.valueOf(folder.getParent()));
        return new SiteProperties(written);
    }

    SortedMap<Setting, String> settings() {
        return Collections.unmodifiableSortedMap(settings);
    }

    List<String> ignored() {
        return written.keySet().stream()
                .filter(key -> !used.contains(key) && !key.equals("DUCC_HOME"))
                .sorted()
                .toList();
    }

    private void take(String key, Setting setting, UnaryOperator<String> conversion) {
        read(key, text -> Settings.DEFAULTS.with(setting, conversion.apply(text)))
                .ifPresent(one -> settings.putAll(one.given()));
    }

    /** A key with no value counts as not given. */
    private <T> Optional<T> read(String key, Function<String, T> parser) {
        used.add(key);
        try {
            return Optional.ofNullable(written.get(key))
                    .map(text -> expanded(text, 0))
                    .filter(text -> !text.isEmpty())
                    .map(parser);
        } catch (Refusal bad) {
            throw Failure.failed("the site's properties: " + (bad.getMessage().startsWith(key) ? "" : key + ": ")
                    + bad.getMessage());
        }
    }

    private String expanded(String text, int depth) {
        StringBuilder result = new StringBuilder();
        Matcher found = PLACEHOLDER.matcher(text);
        while (result.length() <= MAX_VALUE_LENGTH && found.find()) {
            found.appendReplacement(result, Matcher.quoteReplacement(valueOf(found.group(1), depth)));
        }
        if (found.appendTail(result).length() > MAX_VALUE_LENGTH) {
            throw Refusal.invalid("it is over " + Sizes.format(MAX_VALUE_LENGTH) + " long");
        }
        return result.toString();
    }

    /** Each key is filled in once, or keys that each use the next several times would take exponential time. */
    private String valueOf(String key, int depth) {
        String value = filledIn.get(key);
        if (value == null) {
            String text = written.get(key);
            if (text == null || depth == MAX_PLACEHOLDER_DEPTH) {
                throw Refusal.invalid("${" + key + "} "
                        + (text == null
                                ? "is not defined"
                                : "is defined by itself, or over " + MAX_PLACEHOLDER_DEPTH + " deep"));
            }
            used.add(key);
            value = expanded(text, depth + 1);
            filledIn.put(key, value);
        }
        return value;
    }

    private static int whole(String text) {
        return Counts.parse(text, 1, Integer.MAX_VALUE);
    }

    /** Nodes and commands would otherwise be sent to a machine on which this head does not run. */
    private static String thisMachine(String host) {
        if (!HostNames.isHere(host) && !Hosts.isLoopback(host)) {
            throw Refusal.invalid(
                    "it is " + host + ", and this machine is " + LocalHost.name() + ": run this there, or set "
                            + Setting.ADVERTISE.key() + " to the name by which nodes reach this one");
        }
        return host;
    }
}
