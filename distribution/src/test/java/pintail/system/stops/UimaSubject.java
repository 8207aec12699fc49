package pintail.system.stops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.system.support.Api;
import pintail.system.support.Shell;
import pintail.system.uima.UimaFolder;

/** A UIMA job that holds a finished item's output in memory, is stuck in the next, and takes longer than a grace to flush. */
final class UimaSubject implements Subject {
    private final Api api;
    private final UimaFolder folder;
    private final WorkId id;

    UimaSubject(Api api, Shell home, Map<String, ?> limits) {
        this.api = api;
        folder = UimaFolder.buffering(home, "first", "stuck once").with("machines", "n1");
        Map<String, Object> options = new HashMap<>(folder.options());
        options.putAll(limits);
        id = api.submit(options);
    }

    @Override
    public void awaitBusy() {
        await().until(folder::events, events -> events.contains("stuck"));
        api.awaitWork(id, job -> job.items().done() >= 1);
    }

    @Override
    public List<WorkId> work() {
        return List.of(id);
    }

    @Override
    public void assertStoppedGracefully() {
        await().until(folder::events, events -> events.contains("flushed first"));
    }

    @Override
    public void assertOutcome(boolean workWasEnded) {
        WorkView job = api.awaitCompleted(id);
        if (workWasEnded) {
            assertThat(job.status().succeeded()).isFalse();
            assertThat(job.items().finished()).isOne();
            job = api.awaitCompleted(folder.shell().submit("retry --time-limit none " + id));
        }
        assertThat(job.status().succeeded()).as("%s", job).isTrue();
        assertThat(folder.events()).containsExactlyInAnyOrder("stuck", "flushed first", "flushed stuck once");
    }
}
