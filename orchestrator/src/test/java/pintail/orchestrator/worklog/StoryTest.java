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

class StoryTest {
    @Test
    void anEnvironmentWhoseReleaseWasLostInAReloadIsSavedAgain() {
        Work stored = new Work(
                new WorkId(1),
                UUID.randomUUID(),
                Requests.OPS,
                null,
                Requests.job(""),
                WorkStatus.received(Instant.EPOCH));
        Story story = new Story(stored);
        story.told(story.passage());
        story.take(stored);
        assertThat(story.owesEnvironment()).isFalse();

        story.take(stored.with(stored.spec().with(EnvironmentState.RELEASED)));
        story.take(stored);

        assertThat(story.owesEnvironment()).isTrue();
    }
}
