package pintail.jobdriver;

import static java.util.Objects.requireNonNull;

import pintail.protocol.job.JobStartupConfig;
import pintail.protocol.work.WorkFolder;
import pintail.transport.daemon.LaunchMechanism;

/** The main class of a job's driver. It reads a {@link JobStartupConfig} from its stdin. */
public final class DriverMain {
    private DriverMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        LaunchMechanism.avoidHelper();
        String folder =
                requireNonNull(System.getenv(JobStartupConfig.FOLDER_VARIABLE), JobStartupConfig.FOLDER_VARIABLE);
        ProcessMainLoop.runUntilExit(
                (config, log) -> new DriverLoop(config, new WorkFolder(folder, config.work()), log));
    }
}
