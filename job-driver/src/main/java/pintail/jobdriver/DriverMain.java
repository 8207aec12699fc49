package pintail.jobdriver;

import static java.util.Objects.requireNonNull;

import pintail.protocol.job.JobBrief;
import pintail.protocol.work.WorkFolder;
import pintail.transport.daemon.LaunchMechanism;

/** A job's driver. It reads a {@link JobBrief} from its stdin. */
public final class DriverMain {
    private DriverMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        LaunchMechanism.avoidHelper();
        String folder = requireNonNull(System.getenv(JobBrief.FOLDER_VARIABLE), JobBrief.FOLDER_VARIABLE);
        Lifetime.live((brief, log) -> new DriverLoop(brief, new WorkFolder(folder, brief.work()), log));
    }
}
