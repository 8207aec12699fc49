package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemResult;
import pintail.system.support.Extended;
import pintail.system.support.Needs;
import pintail.system.support.OnSharedCluster;

/** Jobs whose program stays and is fed items. */
class StreamJobsIT extends OnSharedCluster {
    @Test
    void catIsAWorkerThatDoesNothing() {
        WorkView job = me.runJob("--range 1-20000 --stream --pipelines 2 --processes 2 -- cat");
        assertThat(job.status().completion()).isEqualTo(Completion.EndOfJob);
        assertThat(me.results(job.id()).stream().map(ItemResult::index).toList())
                .isEqualTo(LongStream.range(0, 20_000).boxed().toList());
    }

    @Test
    @Extended
    void aPoisonItemFailsOnItsThirdDeathAndHarmsNoOther() {
        Needs.program("python3");
        me.write("poisoned.py", """
                import json, os, sys
                print("loading", file=sys.stderr)
                print(json.dumps({"ready": True}))
                for line in sys.stdin:
                    items = json.loads(line)["items"]
                    if any(item["item"] == "7" for item in items):
                        os._exit(9)
                    print(json.dumps({"results": [{"index": i["index"], "output": {"twice": 2 * int(i["item"])}} for i in items]}))
                """);

        WorkView job = me.runJob("--range 0-19 --stream --ready --batch 4 --processes 1 -- python3 poisoned.py");

        List<ItemResult> results = me.results(job.id());
        assertThat(results)
                .hasSize(20)
                .filteredOn(result -> result.status() == ItemResult.Status.FAILED)
                .extracting(ItemResult::item, ItemResult::attempts)
                .containsExactly(tuple("7", 3));
        assertThat(results.get(6).output().get("twice").asInt()).isEqualTo(12);
        assertThat(me.ducc("logs last").succeeded().out()).contains("loading");
    }

    @Test
    @Extended
    void aWorkerThatDiesBeforeItIsReadyFailsTheJobWithItsLastWords() {
        WorkView job = me.runJob("--range 1-5 --stream --ready --shell", "echo no model here >&2; exit 3");
        assertThat(job.status().completion()).isEqualTo(Completion.ProcessInitializationFailure);
        assertThat(job.status().reason()).contains("no model here");
    }

    @Test
    @Extended
    void numbersComeBackWithTheValueThatWasWritten() {
        String decimals = "0.1234567890123456789012345,123456789012345678901234567890,-0.0,1e9999999999,2.0";
        me.write("answer", "{\"index\":0,\"output\":{\"n\":[1e400,1e-400," + decimals + "]}}\n");
        String expected = "{\"n\":[1e400,1e-400," + decimals + "]}";

        WorkView job = me.runJob("--range 1-1 --stream --shell", "while read -r _; do cat answer; done");

        assertThat(me.ducc("results last").succeeded().out()).isEqualTo(expected + "\n");
        assertThat(me.ducc("results last --json").succeeded().out()).contains(expected);
        assertThat(api.send("GET", "/api/v1/work/" + job.id() + "/results", "").body())
                .contains(expected);
    }
}
