package pintail.agent.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import pintail.protocol.work.Role;

/** Runs the job-driver jar of a lib folder on the agent's own Java, tuned for a quick start and a small size. */
public record InstalledJvms(Path lib) implements Jvms {
    @Override
    public Path jar() {
        return lib.resolve("pintail.job-driver.jar");
    }

    @Override
    public List<String> jobPart(Role role, int pipelines) {
        return switch (role) {
            case DRIVER -> command("DriverMain", "-Xmx128m");
            case WORKER -> command("JobProcessMain", "-Xmx" + (64 + 8L * (pipelines - 1)) + "m");
        };
    }

    @Override
    public List<String> keeper() {
        return command("KeeperMain", "-Xmx48m");
    }

    @Override
    public List<String> fileHelper() {
        // The JVM's warnings go to stdout, where the answers are.
        return command("FileHelperMain", "-Xmx96m", "-Xlog:disable");
    }

    private List<String> command(String mainClass, String... flags) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-Xss512k",
                "-Xms8m"));
        command.addAll(List.of(flags));
        Path options = lib.resolveSibling("cache/job-driver.options");
        // bin/ducc writes it, to name the archive of classes that it has made.
        if (Files.isReadable(options)) {
            command.add("@" + options);
        }
        command.addAll(List.of("-cp", jar().toString(), "pintail.jobdriver." + mainClass));
        return command;
    }
}
