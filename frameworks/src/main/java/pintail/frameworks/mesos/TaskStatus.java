package pintail.frameworks.mesos;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.node.ShareStatus;

/**
 * What an UPDATE says of a task, in Mesos' words.
 *
 * @param uuid in base64, if it is sent until it is acknowledged
 */
record TaskStatus(
        TaskId task,
        @Nullable NodeName node,
        @JsonProperty("verdict") Detail detail,
        Instant at,
        @Nullable String uuid) {
    enum State {
        TASK_STAGING,
        TASK_RUNNING,
        TASK_FINISHED,
        TASK_FAILED,
        TASK_KILLED,
        TASK_LOST,
        TASK_ERROR;

        boolean terminal() {
            return compareTo(TASK_RUNNING) > 0;
        }
    }

    enum Source {
        SOURCE_MASTER,
        SOURCE_AGENT,
        SOURCE_EXECUTOR
    }

    enum Reason {
        REASON_AGENT_REMOVED,
        REASON_COMMAND_EXECUTOR_FAILED,
        REASON_CONTAINER_LAUNCH_FAILED,
        REASON_CONTAINER_LIMITATION_DISK,
        REASON_CONTAINER_LIMITATION_MEMORY,
        REASON_CONTAINER_PREEMPTED,
        REASON_INVALID_OFFERS,
        REASON_RECONCILIATION,
        REASON_TASK_INVALID,
        REASON_TASK_UNAUTHORIZED
    }

    record Detail(State state, Source source, @Nullable Reason reason, String message) {
        static final Detail RUNNING = new Detail(State.TASK_RUNNING, Source.SOURCE_EXECUTOR, null, "");

        static Detail ofMaster(State state, Reason reason, String message) {
            return new Detail(state, Source.SOURCE_MASTER, reason, message);
        }

        static Detail lost(String why) {
            return ofMaster(State.TASK_LOST, Reason.REASON_AGENT_REMOVED, why);
        }

        /** For a share that has ended. */
        static Detail of(WorkProcess share) {
            ShareStatus.End end = share.observed().end();
            String why = share.reason();
            if (end == null) {
                return lost(why);
            }
            return switch (end.cause()) {
                case LOST, RUNNER_LOST, STREAM_CUT -> lost(why);
                case OUT_OF_MEMORY -> failed(Source.SOURCE_AGENT, Reason.REASON_CONTAINER_LIMITATION_MEMORY, why);
                case EXCESS_LOG -> failed(Source.SOURCE_AGENT, Reason.REASON_CONTAINER_LIMITATION_DISK, why);
                case LAUNCH_FAILED -> failed(Source.SOURCE_AGENT, Reason.REASON_CONTAINER_LAUNCH_FAILED, why);
                case STOPPED -> stopped(share.deallocation(), why);
                case EXITED -> {
                    if (Objects.equals(end.exitCode(), 0)) {
                        yield new Detail(State.TASK_FINISHED, Source.SOURCE_EXECUTOR, null, "exited with code 0");
                    }
                    yield share.deallocation() == null
                            ? failed(Source.SOURCE_EXECUTOR, Reason.REASON_COMMAND_EXECUTOR_FAILED, why)
                            : stopped(share.deallocation(), why);
                }
            };
        }

        private static Detail failed(Source source, Reason reason, String why) {
            return new Detail(State.TASK_FAILED, source, reason, why);
        }

        private static Detail stopped(@Nullable Deallocation order, String why) {
            if (order == null) {
                return lost(why);
            }
            return order.cause() == Deallocation.Cause.Forced || order.cause() == Deallocation.Cause.Drained
                    ? new Detail(State.TASK_LOST, Source.SOURCE_AGENT, Reason.REASON_CONTAINER_PREEMPTED, why)
                    : new Detail(State.TASK_KILLED, Source.SOURCE_EXECUTOR, null, why);
        }
    }
}
