package pintail.jobdriver;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import pintail.protocol.job.JobBrief;

/** A job process. It reads a {@link JobBrief} from its stdin. */
public final class JobProcessMain {
    /** The release that deprecates vfork. */
    private static final int FIRST_WITHOUT_VFORK = 25;

    private JobProcessMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (Runtime.version().feature() < FIRST_WITHOUT_VFORK) {
            // The default starts a helper program for each child, which is most of the cost of a trivial command.
            System.setProperty("jdk.lang.Process.launchMechanism", "VFORK");
        }
        Path folder = Path.of(requireNonNull(System.getenv(JobBrief.FOLDER_VARIABLE), JobBrief.FOLDER_VARIABLE));
        Lifetime.live((brief, log) -> new JobProcess(brief, folder, log));
    }
}
