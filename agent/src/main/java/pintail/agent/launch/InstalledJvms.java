package pintail.agent.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import pintail.protocol.work.Role;

/** Runs the job-driver jar of a lib folder on the agent's own Java, tuned for a quick start and a small size. */
public record InstalledJvms(Path lib) implements Jvms {
    private static final String QUIET_HEAP = "-Xms8m";

    /** With less, collecting garbage is a tenth of the start, and of the cost of a short item. */
    private static final String BUSY_HEAP = "-Xms40m";

    @Override
    public Path jar() {
        return lib.resolve("pintail.job-driver.jar");
    }

    @Override
    public List<String> jobPart(Role role, int pipelines) {
        return switch (role) {
            case DRIVER -> command("-cp", "DriverMain", BUSY_HEAP, "-Xmx128m");
            // Java 24 and later warn of native code unless the jar's manifest allows it: the flag for that would not
            // match the archive. The main class is then only an argument, which names the process in ps.
            case WORKER ->
                command(
                        "-jar",
                        "JobProcessMain",
                        BUSY_HEAP,
                        "-Xmx" + (64 + 8L * (pipelines - 1)) + "m",
                        "-Djna.boot.library.path=" + jnaFolder(),
                        "-Djna.nounpack=true",
                        "-Djna.noclasspath=true");
        };
    }

    /** It exists only for the processors whose constants the job process knows. */
    private Path jnaFolder() {
        return lib.resolve(
                "native/com/sun/jna/linux-" + System.getProperty("os.arch").replace("amd64", "x86-64"));
    }

    @Override
    public List<String> keeper() {
        return command("-cp", "KeeperMain", QUIET_HEAP, "-Xmx48m");
    }

    @Override
    public List<String> fileHelper() {
        // The JVM's warnings go to stdout, where the answers are.
        return command("-cp", "FileHelperMain", QUIET_HEAP, "-Xmx96m", "-Xlog:disable");
    }

    private List<String> command(String jarFlag, String mainClass, String... flags) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-Xss512k"));
        command.addAll(List.of(flags));
        Path options = lib.resolveSibling("cache/job-driver.options");
        // bin/ducc writes it, to name the archive of classes that it has made.
        if (Files.isReadable(options)) {
            command.add("@" + options);
        }
        command.addAll(List.of(jarFlag, jar().toString(), "pintail.jobdriver." + mainClass));
        return command;
    }
}
