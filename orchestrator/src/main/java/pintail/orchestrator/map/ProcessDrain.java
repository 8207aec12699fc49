package pintail.orchestrator.map;

import org.jspecify.annotations.Nullable;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.work.Role;

/** Tells whether a job process is draining: it gets no more items, and is stopped only when it has none left. */
public final class ProcessDrain {
    private ProcessDrain() {}

    public static boolean isUnderWay(WorkProcess process) {
        Deallocation deallocation = process.deallocation();
        return deallocation != null
                && process.role() == Role.WORKER
                && deallocation.stop().equals(Deallocation.UNHURRIED);
    }

    /** What the process's agent is to do about ending it, or null. It is not told while the process drains. */
    public static ShareOrder.@Nullable Stop stopOrderOf(WorkProcess process) {
        Deallocation deallocation = process.deallocation();
        return deallocation == null || isUnderWay(process) ? null : deallocation.stop();
    }
}
