package pintail.agent.enforce;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.units.Sizes;
import pintail.transport.process.ProcessId;

/** The processes of one share, however they are held together. One thread uses it. */
public interface ProcessGroup {
    /** Names the first process of a share that has only just started, and may have ended already. */
    default void startedAs(long pid) {}

    /** Why the share must end for want of memory, if it must. Cheap enough to ask many times a second. */
    Optional<ShareStatus.End> outOfMemory();

    ShareStatus.Usage usage();

    /** As {@link #usage}, for a share that has ended: its present memory, which is dear to measure, may be left out. */
    default ShareStatus.Usage totals() {
        return usage();
    }

    /** Returns false, and leaves the memory limit as it was, while the share uses more than the new one. */
    boolean resize(Launch.Limits limits) throws IOException;

    List<ProcessId> members();

    /** Sends SIGKILL to every member, and returns whether there was none left. */
    boolean kill() throws IOException;

    static ShareStatus.End overLimit(long limitBytes) {
        return new ShareStatus.End(
                ShareStatus.Cause.OUT_OF_MEMORY, null, "killed: over its memory limit of " + Sizes.format(limitBytes));
    }
}
