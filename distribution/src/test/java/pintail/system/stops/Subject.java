package pintail.system.stops;

import java.util.List;
import pintail.protocol.WorkId;

/** Work of one kind that is about to be stopped, and what must hold of it afterwards. */
interface Subject {
    /** Waits until its programs are in the middle of their work. */
    void awaitBusy();

    /** The work to stop: one job, or three programs or instances. */
    List<WorkId> work();

    /** Waits until the programs that were busy have gone, and checks that they could save their state. */
    void assertStoppedGracefully();

    /** Checks that no stopped run counts as a success, and that a job's results are whole once it has finished. */
    void assertOutcome(boolean workWasEnded);
}
