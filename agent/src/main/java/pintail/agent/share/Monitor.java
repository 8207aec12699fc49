package pintail.agent.share;

import java.io.IOException;
import java.util.function.Consumer;
import pintail.protocol.node.ShareStatus;

/** Follows one launched share until none of its processes is left. Either call may be repeated after a failure. */
interface Monitor {
    /** Passes on each new status of the live share, and returns the record of its end, which is on disk by then. */
    ShareRecord untilEnd(Consumer<ShareStatus> progress) throws IOException, InterruptedException;

    /** Goes on killing a share whose end has been reported, for as long as that takes. */
    ShareRecord untilEmpty() throws IOException, InterruptedException;
}
