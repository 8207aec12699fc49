package pintail.orchestrator.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.store.StoreFixture;
import pintail.orchestrator.store.TestEngine;
import pintail.protocol.WorkId;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;

@ParameterizedClass
@EnumSource(TestEngine.class)
class HistoryPrunerTest {
    @Parameter
    TestEngine engine;

    @TempDir
    Path folder;

    private static void prune(StoreFixture head, Settings settings, Duration later) {
        new HistoryPruner(
                        head.database,
                        head.store.summaries(),
                        id -> head.published.find(id).isPresent(),
                        settings,
                        InstantSource.offset(InstantSource.system(), later))
                .prune();
    }

    @Test
    void theNewestCompletedWorkAndAllUnfinishedWorkStay() {
        try (StoreFixture head = new StoreFixture(engine.open(folder))) {
            Work unfinished = head.submitJob();
            List<WorkId> ended = Stream.generate(head::addToHistory).limit(130).toList();
            prune(head, Settings.DEFAULTS.with(Setting.HISTORY_COUNT, "5"), Duration.ZERO);

            assertThat(head.catalog().list(null, Long.MAX_VALUE, 100))
                    .extracting(Work::id)
                    .hasSize(6)
                    .contains(unfinished.id(), ended.get(129));
            assertThat(head.number("select count(*) from work_spec")).isEqualTo(6);
            assertThatThrownBy(() -> head.catalog().get(ended.get(0)))
                    .hasMessageContaining("work 2 has ended and left the history");
            assertThatThrownBy(() -> head.catalog().get(new WorkId(132))).hasMessage("there is no work with id 132");
        }
    }

    @Test
    void oldWorkGoesOnceItIsNoLongerPublishedAndItsIdIsNotGivenAgain() {
        try (StoreFixture head = new StoreFixture(engine.open(folder))) {
            WorkId stillPublished = head.submitJob().id();
            head.end(stillPublished);
            head.addToHistory();
            prune(head, Settings.DEFAULTS, Duration.ofDays(29));
            assertThat(head.number("select count(*) from work")).isEqualTo(2);
            prune(head, Settings.DEFAULTS, Duration.ofDays(31));
            assertThat(head.store.idsBefore(Long.MAX_VALUE, null, 10)).containsExactly(stillPublished);
        }
        try (StoreFixture head = new StoreFixture(engine.open(folder))) {
            assertThat(head.submitJob().id()).isEqualTo(new WorkId(3));
        }
    }
}
