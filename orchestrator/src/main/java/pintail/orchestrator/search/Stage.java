package pintail.orchestrator.search;

import pintail.orchestrator.map.Ending;
import pintail.orchestrator.map.Work;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkState;

/** Where work stands for a search. The store keeps the ordinals of those that have ended. */
public enum Stage {
    SUCCEEDED,
    CANCELED,
    FAILED,
    WAITING,
    RUNNING;

    static Stage of(Work work) {
        Ending ending = work.status().ending();
        if (!work.completed() || ending == null) {
            return work.state().compareTo(WorkState.Assigned) < 0 ? WAITING : RUNNING;
        }
        if (ending.succeeded()) {
            return SUCCEEDED;
        }
        boolean byHand = ending.completion() == Completion.CanceledByUser
                || ending.completion() == Completion.CanceledByAdministrator;
        return byHand ? CANCELED : FAILED;
    }

    public boolean ended() {
        return compareTo(WAITING) < 0;
    }
}
