package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemResult;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;
import pintail.system.support.Outcome;
import pintail.system.support.Shell;

/** What a program writes arrives whole, and belongs to its own item. */
@Extended
class ItemOutputIT extends OnSharedCluster {
    private static final String SMALL = "--memory 64M --processes 1 --log-dir logs ";

    private Shell here;

    @BeforeEach
    void enterAFolderOfItsOwn() {
        here = me.in(me.write("output-" + UUID.randomUUID() + "/empty", "").getParent());
    }

    private List<String> outputs(WorkView job) {
        return api.results(job.id()).stream()
                .map(result -> result.output().asString())
                .toList();
    }

    @Test
    void outputThroughTeeIsReadToItsEnd() {
        String script = "exec > >(sleep 0.1; tee -a log) 2> >(sleep 0.1; cat >&2); echo out {}; echo err {} >&2";

        WorkView job = here.runJob(SMALL + "--pipelines 5 --range 1-50 --shell", script);
        WorkView saved = here.runJob(SMALL + "--pipelines 5 --range 1-5 --output out/{} --shell", script);

        assertThat(api.results(job.id()))
                .map(result -> result.output().asString() + result.error())
                .isEqualTo(IntStream.rangeClosed(1, 50)
                        .mapToObj(item -> "out " + item + "\nerr " + item + "\n")
                        .toList());
        assertThat(outputs(saved)).flatMap(here::lines).containsExactly("out 1", "out 2", "out 3", "out 4", "out 5");
    }

    @Test
    void aProgramsOutputThroughTeeIsReadToItsEndWhetherOrNotItIsAttached() {
        String script = "exec > >(sleep 0.5; tee -a log); seq 3";

        Outcome attached = here.ducc("run --memory 64M -- bash -c", script);
        WorkView detached = api.awaitCompleted(here.submit("run --detach --memory 64M -- bash -c", script));

        assertThat(attached.succeeded().out()).isEqualTo("1\n2\n3\n");
        assertThat(here.ducc("logs " + detached.id()).out()).contains("1\n2\n3\n");
        assertThat(here.lines("log")).hasSize(6);
    }

    @Test
    void aDaemonThatKeepsTheOutputOpenIsEndedAndTheLogSaysSo() {
        String script = "exec > >(sort); (trap 'echo ended >> daemons; exit' TERM; sleep 300 & wait) & echo b; echo a";
        Shell.Running program = here.start("", "run --memory 64M -- bash -c", script);

        WorkView job = here.runJob(SMALL + "--range 1-1 --no-replace --shell", script);

        assertThat(outputs(job)).containsExactly("a\nb\n");
        assertThat(here.ducc("logs " + job.id()).out()).contains("still had the output open");
        Outcome ran = program.finish().succeeded();
        assertThat(ran.out()).isEqualTo("a\nb\n");
        assertThat(ran.err()).contains("still had the output open");
        assertThat(here.lines("daemons")).containsExactly("ended", "ended");
    }

    @Test
    void noItemReplacesAnothersOutputEvenInARetry() {
        here.write("in/a/x.txt", "from a");
        here.write("in/b/x.txt", "from b");
        here.write("in/b/y.txt", "alone");
        here.write("out/y.txt", "of an earlier job");

        WorkView job = here.runJob(SMALL + "--glob in/*/*.txt --output out/{/} -- cat {}");
        WorkView retry = api.awaitCompleted(here.submit("retry " + job.id()));

        for (WorkView ended : List.of(job, retry)) {
            assertThat(ended.status().completion()).isEqualTo(Completion.Error);
            assertThat(api.results(ended.id()))
                    .map(ItemResult::error)
                    .containsExactly("", "its output out/x.txt is already that of item 0 (in/a/x.txt)", "");
        }
        assertThat(here.lines("out/x.txt")).containsExactly("from a");
        assertThat(here.lines("out/y.txt")).containsExactly("alone");
        assertThat(here.bash("find logs -type l").out()).isEmpty();
    }

    @Test
    void aBadValueInABatchFailsItsOwnItemAlone() {
        here.write("worker.py", """
            import json, sys
            for line in sys.stdin:
                values = {2: float("nan"), 5: [-float("inf")], 9: "BROKEN"}
                results = [{"index": i["index"], "output": values.get(i["index"], 1.5)} for i in json.loads(line)["items"]]
                print(json.dumps({"results": results}).replace('"BROKEN"', "/* no */"))
            """);

        WorkView job = here.runJob(SMALL + "--range 1-16 --stream --batch 16 -- python3 worker.py");

        assertThat(job.items().done()).isEqualTo(13);
        assertThat(api.results(job.id()))
                .filteredOn(result -> result.status() == ItemResult.Status.FAILED)
                .map(result -> result.index() + ": " + result.error())
                .allSatisfy(error -> assertThat(error).doesNotContain("Feature"))
                .satisfiesExactly(
                        error -> assertThat(error)
                                .startsWith("2: the output has NaN")
                                .contains("send null"),
                        error -> assertThat(error).startsWith("5: the output has -Infinity"),
                        error -> assertThat(error).startsWith("9: the worker's answer is not valid JSON"));
    }

    @Test
    void aWorkerOfShortItemsWritesWhatItHoldsWhenItsProcessIsCancelled() {
        here.write("worker.py", """
            import json, os, sys, time
            first = not os.path.exists("rows")
            with open("rows", "a") as rows:
                for line in sys.stdin:
                    time.sleep(0.1 if first else 0)
                    rows.write(json.loads(line)["item"] + "\\n")
                    print(line, end="")
                time.sleep(6 if first else 0)
            """);
        WorkId id = here.submit("submit " + SMALL + "--range 1-500 --stream -- python3 worker.py");
        int process = Api.runningWorkers(api.awaitWork(
                        id,
                        job -> job.items().done() > 0
                                && !Api.runningWorkers(job).isEmpty()))
                .get(0)
                .id();

        here.ducc("cancel " + id + " --process " + process).succeeded();

        assertThat(api.awaitCompleted(id).status().completion()).isEqualTo(Completion.EndOfJob);
        assertThat(here.lines("rows").stream().distinct()).hasSize(500);
    }

    @Test
    void aWorkerHasTimeToWriteAtTheEndOfItsInputAndAFailureThereIsReported() {
        WorkView job =
                here.runJob(SMALL + "--range 1-3 --stream --shell", "cat; sleep 6; echo whole > summary; exit 3");

        assertThat(here.lines("summary")).containsExactly("whole");
        assertThat(job.status().completion()).isEqualTo(Completion.Warning);
        assertThat(job.status().reason()).contains("end of its input");
    }
}
