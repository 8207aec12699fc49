package pintail.frameworks.flex;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.regex.Pattern;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.work.FetchPlan;

/** Refuses a completed configuration that YARN could not run with, and names the key at fault. */
final class FlexChecks {
    private static final int MAX_ENTRIES = 100;
    private static final int MAX_TEXT = 16 * 1024;
    private static final long MAX_MEGABYTES = 1L << 30;
    private static final int MAX_CPUS = 100_000;
    private static final int MIN_DAEMON_MEGABYTES = 256;
    private static final int MIN_HELPER_MEGABYTES = 4;
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]");

    private FlexChecks() {}

    static void check(FlexConfig config) {
        checkPlaces(config);
        checkNames("profiles", config.profiles().keySet());
        checkNames("services", config.services().keySet());
        config.profiles().forEach(FlexChecks::checkProfile);
        config.services().forEach(FlexChecks::checkHelper);
        checkInstances(config);
        checkDaemon("nodemanager", requireNonNull(config.nodemanager()), MIN_DAEMON_MEGABYTES);
        checkDaemon("resourcemanager", requireNonNull(config.resourcemanager()), MIN_DAEMON_MEGABYTES);
        checkTexts(config);
    }

    private static void checkPlaces(FlexConfig config) {
        String hadoop = config.hadoop();
        if (hadoop == null) {
            throw Refusal.invalid("hadoop is missing: name Hadoop's folder or archive")
                    .about("hadoop");
        }
        boolean folder = !FlexConfigs.isArchive(hadoop)
                && hadoop.startsWith("/")
                && !hadoop.contains(":")
                && !hadoop.matches(".*\\.(zip|gz|xz|bz2)");
        require(
                folder || FlexConfigs.isArchive(hadoop),
                "hadoop",
                "'" + hadoop
                        + "' must be the absolute path of a folder, with no ':' in it, or the path or the file, http or https URL of a .tar, .tar.gz or .tgz");
        if (!folder) {
            require(
                    !hadoop.matches("https?://[^/]*@.*"),
                    "hadoop",
                    "its URL cannot have a password, since everyone sees the configuration");
            var unused = Refusal.reading("hadoop", () -> FetchPlan.of(HadoopLaunches.fetchOf(hadoop)));
        }
        require(
                config.javaHome() == null || config.javaHome().startsWith("/"),
                "javaHome",
                "it must be an absolute path");
        require(config.logDir() == null || config.logDir().startsWith("/"), "logDir", "it must be an absolute path");
    }

    private static void checkNames(String key, Set<String> names) {
        require(names.size() <= MAX_ENTRIES, key, "there are over " + MAX_ENTRIES);
        names.forEach(name -> require(
                NAME.matcher(name).matches(),
                key,
                "'" + name + "' is not a name: use a letter, then letters, digits, '_' and '-'"));
    }

    private static void checkProfile(String name, FlexConfig.Profile profile) {
        require(
                profile.elastic()
                        || (profile.cpu() > 0
                                && profile.cpu() <= MAX_CPUS
                                && profile.mem() > 0
                                && profile.mem() <= MAX_MEGABYTES),
                "profiles",
                name + " needs a cpu from 1 to " + MAX_CPUS + " and a mem from 1 to " + MAX_MEGABYTES
                        + ", or 0 for both");
    }

    private static void checkHelper(String name, FlexConfig.Helper helper) {
        require(helper.command() != null && !helper.command().isBlank(), "services", name + " has no command");
        require(
                helper.command().length() <= MAX_TEXT && !helper.command().contains("\0"),
                "services",
                "the command of " + name + " is over " + MAX_TEXT + " characters, or has a NUL");
        require(
                helper.maxInstances() == null || helper.maxInstances() >= 0,
                "services",
                "maxInstances of " + name + " is negative");
        checkDaemon(
                "services." + name,
                new FlexConfig.Daemon(helper.jvmMaxMemoryMB(), helper.cpus()),
                MIN_HELPER_MEGABYTES);
    }

    private static void checkDaemon(String key, FlexConfig.Daemon daemon, int least) {
        require(
                daemon.jvmMaxMemoryMB() >= least && daemon.jvmMaxMemoryMB() <= MAX_MEGABYTES,
                key,
                "its memory must be from " + least + " to " + MAX_MEGABYTES + " MB");
        require(daemon.cpus() >= 0 && daemon.cpus() <= MAX_CPUS, key, "its cpus must be from 0 to " + MAX_CPUS);
    }

    private static void checkInstances(FlexConfig config) {
        config.nmInstances().forEach((name, count) -> {
            var unused = FlexConfigs.profile(config, name);
            require(count >= 0, "nmInstances", "that of " + name + " is negative");
        });
        require(
                config.nmInstances().values().stream().mapToLong(count -> count).sum() <= FlexConfigs.MAX_TASKS,
                "nmInstances",
                "there are over " + FlexConfigs.MAX_TASKS);
    }

    private static void checkTexts(FlexConfig config) {
        config.yarnEnvironment()
                .keySet()
                .forEach(name -> require(
                        VARIABLE.matcher(name).matches() && !name.startsWith("FLEX_") && !name.startsWith("DUCC_"),
                        "yarnEnvironment",
                        "'" + name + "' cannot be set"));
        config.yarnSite().forEach((name, value) -> {
            require(name.matches("\\p{Graph}+"), "yarnSite", "'" + name + "' is not a property's name");
            require(
                    !NOT_IN_XML.matcher(value).find(),
                    "yarnSite",
                    name + " has a control character, which XML cannot hold");
            require(
                    !HadoopFiles.RESERVED.contains(name),
                    "yarnSite",
                    name + " cannot be set, since flexing depends on it");
        });
        require(
                config.yarnSite().entrySet().stream()
                                .mapToLong(entry -> 50L
                                        + entry.getKey().length()
                                        + entry.getValue().length())
                                .sum()
                        <= MAX_TEXT,
                "yarnSite",
                "as XML it is over " + MAX_TEXT + " characters");
    }

    private static void require(boolean fine, String key, String complaint) {
        if (!fine) {
            throw Refusal.invalid(key + ": " + Texts.oneLine(complaint)).about(key);
        }
    }
}
