package pintail.agent.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the job-driver jar of a lib folder on the agent's own Java, tuned for a quick start and a small size. */
public record InstalledRunnerCommand(Path lib) implements RunnerCommand {
    private static final Path OWN_JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private Path jar() {
        return lib.resolve("pintail.job-driver.jar");
    }

    /** The heap starts small, and grows with the user's jobs up to Java's own limit, a quarter of the machine. */
    @Override
    public List<String> words() {
        List<String> command = new ArrayList<>(List.of(
                java().orElse(OWN_JAVA).toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisableAttachMechanism",
                // Its stdout is for the answers to file queries.
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                // With no umask, a crash report in a file would show its memory to everyone.
                "-XX:+ErrorFileToStderr",
                "-Xss512k",
                "-Xmn24m",
                "-Xms48m"));
        Path options = lib.resolveSibling("cache/job-driver.options");
        // bin/ducc writes it, to name the archive of classes that it has made.
        if (Files.isReadable(options)) {
            command.add("@" + options);
        }
        // The manifest has the main class and an export that it needs. The argument only names the process in ps.
        command.addAll(List.of("-jar", jar().toString(), "pintail.jobdriver.RunnerMain"));
        return command;
    }

    @Override
    public String version() {
        return java().orElse(OWN_JAVA) + " " + jar() + " " + jar().toFile().lastModified();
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
