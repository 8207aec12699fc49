package pintail.orchestrator.map;

import pintail.protocol.node.ShareOrder;

/** The decision to take a share back, with DUCC's name for the cause. */
public record Deallocation(Cause cause, String detail, ShareOrder.Stop stop) {
    public enum Cause {
        /** Its job has no items left for it. */
        Voluntary,
        /** Preempted. */
        Forced,
        Canceled,
        JobCanceled,
        JobCompleted,
        FailedInitialization,
        /** Health has given up on it. */
        Unresponsive,
        /** Its node is being drained. */
        Drained
    }

    public String reason() {
        return detail.isEmpty() ? cause.name() : cause + ": " + detail;
    }
}
