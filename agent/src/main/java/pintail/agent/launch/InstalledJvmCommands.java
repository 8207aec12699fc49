package pintail.agent.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import pintail.protocol.work.Role;

/**
 * The commands that run the job-driver jar of a lib folder on the agent's own Java, tuned for a quick start and a small
 * size.
 */
public record InstalledJvmCommands(Path lib) implements JvmCommands {
    private static final Path OWN_JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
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
    public List<String> sidecar() {
        return command("-cp", "ServiceSidecarMain", QUIET_HEAP, "-Xmx48m");
    }

    @Override
    public List<String> fileHelper() {
        // The JVM's warnings go to stdout, where the answers are.
        return command("-cp", "FileHelperMain", QUIET_HEAP, "-Xmx96m", "-Xlog:disable");
    }

    private List<String> command(String jarFlag, String mainClass, String... flags) {
        List<String> command = new ArrayList<>(List.of(
                java().orElse(OWN_JAVA).toString(),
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

    @Override
    public Optional<String> fault() {
        return java().isPresent()
                ? Optional.empty()
                : Optional.of(OWN_JAVA + " has gone, and neither JAVA_HOME nor PATH has another");
    }

    /**
     * An update may remove the folder of the agent's own Java. Its successor is then found as {@code bin/ducc} would
     * find it.
     */
    private static Optional<Path> java() {
        if (Files.isExecutable(OWN_JAVA)) {
            return Optional.of(OWN_JAVA);
        }
        return Stream.concat(
                        Stream.ofNullable(System.getenv("JAVA_HOME")).map(home -> home + "/bin"),
                        Stream.ofNullable(System.getenv("PATH")).flatMap(path -> Stream.of(path.split(":", -1))))
                .map(folder -> Path.of(folder, "java"))
                .filter(java -> java.isAbsolute() && Files.isExecutable(java) && isReallyJava(java))
                .findFirst();
    }

    /** A link to viaducc may be called java. */
    private static boolean isReallyJava(Path java) {
        try {
            return java.toRealPath().endsWith("java");
        } catch (IOException gone) {
            return false;
        }
    }
}
