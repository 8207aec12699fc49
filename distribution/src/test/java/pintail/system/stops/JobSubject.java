package pintail.system.stops;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.ItemResult;
import pintail.system.support.Api;

/** A job whose three pipelines run the {@link Programs}. */
final class JobSubject implements Subject {
    private static final int ITEMS = 6;

    private final Api api;
    private final Programs programs;
    private final boolean savesFiles;
    private final WorkId id;

    JobSubject(Api api, Programs programs, Map<String, ?> delivery, Map<String, ?> limits) {
        this.api = api;
        this.programs = programs;
        savesFiles = delivery.containsKey("output");
        Map<String, Object> options = new HashMap<>(programs.options());
        options.putAll(Map.of("range", "0-" + (ITEMS - 1), "processes", 1, "pipelines", 3));
        options.putAll(delivery);
        options.putAll(limits);
        id = api.submit(options);
    }

    @Override
    public void awaitBusy() {
        programs.awaitBusy();
    }

    @Override
    public List<WorkId> work() {
        return List.of(id);
    }

    @Override
    public void assertStoppedGracefully() {
        programs.assertStoppedGracefully();
    }

    @Override
    public void assertOutcome(boolean workWasEnded) {
        WorkView job = api.awaitCompleted(id);
        if (workWasEnded) {
            assertThat(job.status().succeeded()).isFalse();
            assertThat(job.items().finished()).as("results of %s", job).isZero();
            assertThat(programs.shell().bash("find out -type f").out()).isEmpty();
            job = api.awaitCompleted(programs.shell().submit("retry --time-limit none " + id));
        }
        assertThat(job.status().succeeded()).as("%s", job).isTrue();
        assertThat(api.results(job.id()))
                .map(this::contentOf)
                .as(programs.shell().folder().toString())
                .isEqualTo(IntStream.range(0, ITEMS)
                        .mapToObj(item -> "whole " + item + "\n")
                        .toList());
    }

    private String contentOf(ItemResult result) {
        String output = result.output().asString();
        return savesFiles ? String.join("\n", programs.shell().lines(output)) + "\n" : output;
    }
}
