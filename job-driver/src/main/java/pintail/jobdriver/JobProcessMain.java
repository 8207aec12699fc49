package pintail.jobdriver;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import pintail.protocol.job.JobStartupConfig;
import pintail.transport.daemon.LaunchMechanism;

/** The main class of a job process. It reads a {@link JobStartupConfig} from its stdin. */
public final class JobProcessMain {
    private JobProcessMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        LaunchMechanism.avoidHelper();
        Path folder = Path.of(
                requireNonNull(System.getenv(JobStartupConfig.FOLDER_VARIABLE), JobStartupConfig.FOLDER_VARIABLE));
        ProcessMainLoop.runUntilExit((config, log) -> new JobProcess(config, folder, log));
    }
}
