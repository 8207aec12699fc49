package pintail.orchestrator.worklog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.map.EnvironmentState;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkStatus;
import pintail.protocol.WorkId;

class WorkLogCursorTest {
    @Test
    void anEnvironmentWhoseReleaseWasLostInAReloadIsSavedAgain() {
        Work stored = new Work(
                new WorkId(1),
                UUID.randomUUID(),
                Requests.OPS,
                null,
                Requests.job(""),
                WorkStatus.received(Instant.EPOCH));
        WorkLogCursor cursor = new WorkLogCursor(stored);
        cursor.markWritten(cursor.nextEvents());
        cursor.follow(stored);
        assertThat(cursor.mustSaveEnvironment()).isFalse();

        cursor.follow(stored.with(stored.spec().with(EnvironmentState.RELEASED)));
        cursor.follow(stored);

        assertThat(cursor.mustSaveEnvironment()).isTrue();
    }
}
