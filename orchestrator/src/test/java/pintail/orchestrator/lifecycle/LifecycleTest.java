package pintail.orchestrator.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.Role;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;

class LifecycleTest {
    @Test
    void theMachineAndItsTableAgreeOnEveryPair() {
        assertAgreement(WorkLifecycles.JOB, WorkState.values(), WorkLifecycles.Event.values());
        assertAgreement(WorkLifecycles.RESERVATION, WorkState.values(), WorkLifecycles.Event.values());
        assertAgreement(ProcessLifecycle.PROCESS, ProcessState.values(), ProcessLifecycle.Event.values());
    }

    private static <S extends Enum<S>, E extends Enum<E>> void assertAgreement(
            Lifecycle<S, E> lifecycle, S[] states, E[] events) {
        for (S state : states) {
            for (E event : events) {
                if (lifecycle.rejects(state, event)) {
                    assertThatThrownBy(() -> lifecycle.next(state, event))
                            .hasMessage(event + " cannot happen in " + state);
                } else {
                    assertThat(lifecycle.next(state, event))
                            .as("%s on %s", state, event)
                            .isEqualTo(lifecycle.lookUp(state, event));
                }
            }
        }
    }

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

    @Test
    void theManualShowsTheLifecyclesAsTheyAre() throws IOException {
        assertThat(Files.readString(Path.of("../duccbook/lifecycles.md")))
                .contains(
                        WorkLifecycles.JOB.diagram(),
                        WorkLifecycles.RESERVATION.diagram(),
                        ProcessLifecycle.PROCESS.diagram());
    }
}
