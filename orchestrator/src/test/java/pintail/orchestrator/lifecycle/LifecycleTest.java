package pintail.orchestrator.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.Role;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;

class LifecycleTest {
    @Test
    void anEndIsFinal() {
        for (ProcessState state : EnumSet.range(ProcessState.Stopped, ProcessState.LaunchFailed)) {
            assertThat(ProcessLifecycle.Event.values())
                    .allMatch(event -> ProcessLifecycle.PROCESS.next(state, event) == state);
        }
        assertThat(WorkLifecycles.Event.values())
                .allMatch(event -> WorkLifecycles.JOB.rejects(WorkState.Completed, event)
                        || WorkLifecycles.JOB.next(WorkState.Completed, event) == WorkState.Completed);
    }

    @Test
    void aDefinitionWithAGapOrATwinIsRefused() {
        assertThatThrownBy(() -> new Lifecycle.Definition<>(Role.DRIVER, WorkKind.class)
                        .otherwiseReject(WorkKind.JOB)
                        .build())
                .hasMessage("reservation in driver is not decided");
        assertThatThrownBy(() -> new Lifecycle.Definition<>(Role.DRIVER, WorkKind.class)
                        .otherwiseReject(WorkKind.JOB)
                        .ignore(WorkKind.JOB, Set.of(Role.WORKER)))
                .hasMessageContaining("decided twice");
    }
}
