package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.node.ShareStatus;

/** YARN's numbers for the ends of containers whose programs did not exit by themselves. */
final class ExitStatus {
    static final int ABORTED = -100;
    static final int PREEMPTED = -102;
    static final int OUT_OF_MEMORY = -104;
    static final int STOPPED_BY_MASTER = -105;
    static final int STOPPED_BY_USER = -106;
    static final int EXCESS_LOG = -109;
    static final int LAUNCH_FAILED = -1000;

    private ExitStatus() {}

    static int of(WorkProcess ended) {
        ShareStatus.End end = ended.observed().end();
        return switch (end == null ? ShareStatus.Cause.STOPPED : end.cause()) {
            case EXITED -> requireNonNullElse(requireNonNull(end).exitCode(), ABORTED);
            case OUT_OF_MEMORY -> OUT_OF_MEMORY;
            case EXCESS_LOG -> EXCESS_LOG;
            case LAUNCH_FAILED -> LAUNCH_FAILED;
            case LOST, RUNNER_LOST, STREAM_CUT -> ABORTED;
            case STOPPED -> ofOrder(ended.deallocation());
        };
    }

    static int ofOrder(@Nullable Deallocation order) {
        return order == null
                ? ABORTED
                : switch (order.cause()) {
                    case Forced, Drained -> PREEMPTED;
                    case Voluntary -> STOPPED_BY_MASTER;
                    case Canceled -> STOPPED_BY_USER;
                    default -> ABORTED;
                };
    }
}
