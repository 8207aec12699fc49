package pintail.system.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import pintail.protocol.NodeName;
import pintail.protocol.WorkId;
import pintail.protocol.api.ProcessView;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.Role;

/** Work in a folder of its own, whose items, or whose program, note each run and then wait to be let through. */
public record Gated(Api api, Shell shell, String name, WorkId id, int items) {
    /** The pid in the output tells one run of an item from another. */
    private static final String SCRIPT =
            "echo $1 >> ran; until [ -e go-$1 -o -e go ]; do sleep 0.2; done; printf '%s by %s' $1 $$; exit $2";

    public static Gated job(Api api, Shell shell, int items, Map<String, ?> options) {
        return submit(
                api,
                shell,
                items,
                Map.of("command", List.of("sh", "-c", SCRIPT, "sh", "{}", "0"), "range", "0-" + (items - 1)),
                options);
    }

    /** Its program exits with 42. */
    public static Gated reservation(Api api, Shell shell, NodeName node) {
        return submit(
                api,
                shell,
                1,
                Map.of("command", List.of("sh", "-c", SCRIPT, "sh", "0", "42"), "kind", "reservation"),
                Map.of("machines", node.value(), "cpus", "0.25"));
    }

    private static Gated submit(Api api, Shell shell, int items, Map<String, ?> task, Map<String, ?> options) {
        String name = "gated-" + UUID.randomUUID();
        Path folder = shell.write(name + "/ran", "").getParent();
        Map<String, Object> all =
                new HashMap<>(Map.of("working_directory", folder.toString(), "log_dir", "logs", "memory", "64M"));
        all.putAll(task);
        all.putAll(options);
        return new Gated(api, shell, name, api.submit(all), items);
    }

    /** The index of each run that has begun. */
    public List<Integer> runs() {
        return shell.lines(name + "/ran").stream().map(Integer::valueOf).toList();
    }

    public Gated awaitRuns(int count) {
        await().until(this::runs, runs -> runs.size() >= count);
        return this;
    }

    public void letThrough(List<Integer> indexes) {
        indexes.forEach(index -> shell.write(name + "/go-" + index, ""));
    }

    public void letAllThrough() {
        shell.write(name + "/go", "");
    }

    public void awaitDone(long count) {
        api.awaitWork(id, work -> work.items().done() >= count);
    }

    /** Waits for a running driver whose process number is above {@code after}. */
    public ProcessView driver(int after) {
        Function<WorkView, Optional<ProcessView>> driver = work -> work.processes().stream()
                .filter(process -> process.role() == Role.DRIVER
                        && process.id() > after
                        && process.state() == ProcessState.Running
                        && process.status().pid() != null)
                .findFirst();
        return driver.apply(api.awaitWork(id, work -> driver.apply(work).isPresent()))
                .orElseThrow();
    }

    public List<ProcessView> workers(int count) {
        return Api.runningWorkers(api.awaitRunning(id, count));
    }

    public WorkView awaitCompleted() {
        return api.awaitCompleted(id);
    }

    /** Lets a job run to its end, and checks that each item has its one result. */
    public WorkView finish() {
        letAllThrough();
        WorkView job = awaitCompleted();
        assertThat(job.items().done()).as("items done in %s", job).isEqualTo(items);
        assertThat(api.results(id))
                .extracting(result ->
                        result.index() + ":" + result.output().asString().split(" ", 2)[0])
                .isEqualTo(IntStream.range(0, items)
                        .mapToObj(index -> index + ":" + index)
                        .toList());
        return job;
    }
}
