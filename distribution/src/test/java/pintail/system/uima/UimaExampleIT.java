package pintail.system.uima;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.WorkId;
import pintail.protocol.api.ProcessView;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Role;
import pintail.protocol.work.WorkState;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;
import pintail.system.support.Shell;
import pintail.system.support.Victim;

/** {@code examples/uima}, whose annotators are other people's, against the same pipeline in one plain JVM. */
@Extended
class UimaExampleIT extends OnSharedCluster {
    private Shell example;

    @BeforeEach
    void setUpTheExample() {
        example = UimaExample.in(me).shell();
        example.bash("rm -rf annotated").succeeded();
    }

    private void assertSameAnnotations() {
        assertThat(example.bash("grep -l '<uima:Token .*' annotated/* | xargs grep -l '<tokenizer:Sentence ' | wc -l")
                        .out())
                .isEqualTo("1000\n");
        assertThat(example.bash("./compare").succeeded().out()).contains("all 1000 documents");
    }

    @Test
    void theJobGivesTheSameAnnotationsThoughItsDriverAndAProcessAreKilled() {
        Shell.Running submission = example.launch("", List.of("bash", "-c", "ducc_submit -f tokens.job"));
        WorkId id = await().until(
                        () -> api.allWork().stream()
                                .filter(work -> work.state() != WorkState.Completed)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow()
                .id();
        WorkView running = api.awaitWork(id, work -> work.items().done() > 0);
        List<Victim> victims = List.of(
                sandbox.victim(Api.runningWorkers(running).get(0)),
                sandbox.victim(running.processes().get(0)));
        victims.forEach(Victim::pause);
        assertThat(api.work(id).items().done()).isLessThan(1000);

        victims.forEach(Victim::kill);

        assertThat(submission.finish().succeeded().out())
                .contains("Job " + id + " submitted", "total:1000 done:1000 error:0");
        assertThat(api.work(id).processes())
                .filteredOn(process -> !process.status().reason().contains("JobCompleted"))
                .map(ProcessView::role)
                .contains(Role.DRIVER, Role.WORKER);
        assertSameAnnotations();
        assertThat(example.ducc("results --timings " + id).succeeded().out())
                .contains("AE/sentences", "AE/opennlp", "CC");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "remote"})
    void soDoesAllInOne(String where) {
        example.bash("ducc_submit -f tokens.job --all_in_one " + where).succeeded();

        assertSameAnnotations();
    }
}
