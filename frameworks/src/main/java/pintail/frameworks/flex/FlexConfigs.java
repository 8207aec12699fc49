package pintail.frameworks.flex;

import pintail.protocol.units.Cpus;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.flex.FlexStart;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.regex.Pattern;
import pintail.protocol.Refusal;
import pintail.protocol.Resources;
import java.util.Set;
import pintail.protocol.units.Sizes;
import pintail.protocol.Texts;
import static java.util.Objects.requireNonNull;

/** Completes and checks a configuration. */
final class FlexConfigs {
    static final int MOST_TASKS = 2000;
    static final FlexConfig.Daemon NODE_MANAGER = new FlexConfig.Daemon(1024, 0.2);
    static final FlexConfig.Daemon RESOURCE_MANAGER = new FlexConfig.Daemon(1024, 0.5);

    private static final int MOST_ENTRIES = 100;
    private static final int MOST_TEXT = 16 * 1024;
    private static final long MOST_MEGABYTES = 1L << 30;
    private static final int MOST_CPUS = 100_000;
    private static final int LEAST_DAEMON_MEGABYTES = 256;
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]");
    private static final Pattern ARCHIVE = Pattern.compile("(/|file:/|https?://)[^?#]*\\.(tar|tar\\.gz|tgz)");
    private static final FlexConfig DEFAULTS = new FlexConfig(
            null, null, null, null, null,
            Map.of("zero", new FlexConfig.Profile(0, 0), "small", new FlexConfig.Profile(2, 2048), "medium", new FlexConfig.Profile(4, 4096), "large", new FlexConfig.Profile(10, 12_288)),
            Map.of("medium", 1), NODE_MANAGER, RESOURCE_MANAGER, Map.of(), Map.of(), Map.of());

    private FlexConfigs() {}

    static FlexConfig effective(FlexStart request, List<String> warnings) {
        FlexConfig base = request.yaml() == null ? DEFAULTS : MyriadFile.read(request.yaml(), warnings).over(DEFAULTS);
        FlexConfig config = request.config() == null ? base : request.config().over(base);
        checkPlaces(config);
        checkNames("profiles", config.profiles().keySet());
        checkNames("services", config.services().keySet());
        config.profiles().forEach(FlexConfigs::check);
        config.services().forEach(FlexConfigs::check);
        checkInstances(config);
        check("nodemanager", requireNonNull(config.nodemanager()), LEAST_DAEMON_MEGABYTES);
        check("resourcemanager", requireNonNull(config.resourcemanager()), LEAST_DAEMON_MEGABYTES);
        checkTexts(config);
        return config;
    }

    static boolean isArchive(String hadoop) {
        return ARCHIVE.matcher(hadoop).matches();
    }

    static FlexConfig.Profile profile(FlexConfig config, @Nullable String name) {
        return named(config.profiles(), "profile", name);
    }

    static FlexConfig.Helper helper(FlexConfig config, @Nullable String name) {
        return named(config.services(), "serviceName", name);
    }

    private static <T> T named(Map<String, T> known, String key, @Nullable String name) {
        T found = name == null ? null : known.get(name);
        if (found == null) {
            throw Refusal.invalid(key + (name == null ? " is missing" : " '" + Texts.oneLine(name) + "' is unknown")
                            + (known.isEmpty() ? ": none is configured" : ": use " + String.join(", ", known.keySet())))
                    .about(key);
        }
        return found;
    }

    /** The share of one task. */
    static Resources shareOf(FlexConfig config, FlexTask.Kind kind) {
        if (kind.helper()) {
            FlexConfig.Helper helper = helper(config, kind.name());
            return shareOf(new FlexConfig.Daemon(helper.jvmMaxMemoryMB(), helper.cpus()));
        }
        return shareOf(requireNonNull(config.nodemanager())).plus(Size.of(profile(config, kind.name())).resources());
    }

    static Resources shareOf(FlexConfig.Daemon daemon) {
        return Resources.of(daemon.jvmMaxMemoryMB() * Sizes.MIB, Math.round(daemon.cpus() * Cpus.ONE));
    }

    private static void checkPlaces(FlexConfig config) {
        String hadoop = config.hadoop();
        if (hadoop == null) {
            throw Refusal.invalid("hadoop is missing: name Hadoop's folder or archive").about("hadoop");
        }
        boolean folder = hadoop.startsWith("/") && !hadoop.contains(":") && !hadoop.matches(".*\\.(zip|gz|xz|bz2)");
        require(folder || isArchive(hadoop), "hadoop", "'" + hadoop + "' must be the absolute path of a folder, with no ':' in it, or the path or the file, http or https URL of a .tar, .tar.gz or .tgz");
        require(config.javaHome() == null || config.javaHome().startsWith("/"), "javaHome", "it must be an absolute path");
        require(config.logDir() == null || config.logDir().startsWith("/"), "logDir", "it must be an absolute path");
    }

    private static void checkNames(String key, Set<String> names) {
        require(names.size() <= MOST_ENTRIES, key, "there are over " + MOST_ENTRIES);
        names.forEach(name -> require(NAME.matcher(name).matches(), key, "'" + name + "' is not a name: use a letter, then letters, digits, '_' and '-'"));
    }

    private static void check(String name, FlexConfig.Profile profile) {
        require(
                profile.elastic() || (profile.cpu() > 0 && profile.cpu() <= MOST_CPUS && profile.mem() > 0 && profile.mem() <= MOST_MEGABYTES),
                "profiles",
                name + " needs a cpu from 1 to " + MOST_CPUS + " and a mem from 1 to " + MOST_MEGABYTES + ", or 0 for both");
    }

    private static void check(String name, FlexConfig.Helper helper) {
        require(helper.command() != null && !helper.command().isBlank(), "services", name + " has no command");
        require(helper.command().length() <= MOST_TEXT && !helper.command().contains("\0"), "services", "the command of " + name + " is over " + MOST_TEXT + " characters, or has a NUL");
        require(helper.maxInstances() == null || helper.maxInstances() >= 0, "services", "maxInstances of " + name + " is negative");
        check("services." + name, new FlexConfig.Daemon(helper.jvmMaxMemoryMB(), helper.cpus()), 4);
    }

    private static void check(String key, FlexConfig.Daemon daemon, int least) {
        require(daemon.jvmMaxMemoryMB() >= least && daemon.jvmMaxMemoryMB() <= MOST_MEGABYTES, key, "its memory must be from " + least + " to " + MOST_MEGABYTES + " MB");
        require(daemon.cpus() >= 0 && daemon.cpus() <= MOST_CPUS, key, "its cpus must be from 0 to " + MOST_CPUS);
    }

    private static void checkInstances(FlexConfig config) {
        config.nmInstances().forEach((name, count) -> {
            var unused = profile(config, name);
            require(count >= 0, "nmInstances", "that of " + name + " is negative");
        });
        require(config.nmInstances().values().stream().mapToLong(count -> count).sum() <= MOST_TASKS, "nmInstances", "there are over " + MOST_TASKS);
    }

    private static void checkTexts(FlexConfig config) {
        config.yarnEnvironment().keySet().forEach(name -> require(
                VARIABLE.matcher(name).matches() && !name.startsWith("FLEX_") && !name.startsWith("DUCC_"), "yarnEnvironment", "'" + name + "' cannot be set"));
        config.yarnSite().forEach((name, value) -> {
            require(name.matches("\\p{Graph}+"), "yarnSite", "'" + name + "' is not a property's name");
            require(!NOT_IN_XML.matcher(value).find(), "yarnSite", name + " has a control character, which XML cannot hold");
            require(!HadoopFiles.RESERVED.contains(name), "yarnSite", name + " cannot be set, since flexing depends on it");
        });
        require(
                config.yarnSite().entrySet().stream().mapToLong(entry -> 50L + entry.getKey().length() + entry.getValue().length()).sum() <= MOST_TEXT,
                "yarnSite", "as XML it is over " + MOST_TEXT + " characters");
    }

    private static void require(boolean fine, String key, String complaint) {
        if (!fine) {
            throw Refusal.invalid(key + ": " + Texts.oneLine(complaint)).about(key);
        }
    }
}
