package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.self;
import static pintail.agent.Fixtures.soon;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.agent.Draft;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;

class DetachedOutputTest extends NodeFixture {
    private static final String BY_NAME = "echo 1; echo 2 >/dev/stderr; echo 3 >/dev/stdout; echo 4 >&2; echo 5";
    private static final String AWAIT = "until [ -e go ]; do sleep 0.02; done; ";

    @Override
    boolean cgroups() {
        return false;
    }

    @Test
    void openingAStreamByNameLosesNothingAndKeepsTheOrder() {
        assertThat(log(run(sh(BY_NAME)))).isEqualTo("1\n2\n3\n4\n5\n");
        assertThat(log(run(sh(BY_NAME).asFrameworkProgram()))).isEqualTo("1\n2\n3\n4\n5\n");
    }

    @Test
    void theLogIsWholeWhenTheEndIsReported() {
        assertThat(log(run(command("seq", "300000")))).hasLineCount(300_000);
    }

    @Test
    void aProgramWritesOnWhileNoAgentRuns() throws Exception {
        ShareId id = begin(sh(AWAIT + "seq 100000; touch done"));
        started(id);
        detach();

        Files.createFile(home.resolve("go"));
        soon().until(() -> Files.exists(home.resolve("done")));
        openShares(self());

        assertThat(ended(id).end()).isEqualTo(exited(0));
        assertThat(log(ended(id))).hasLineCount(100_000);
    }

    @Test
    void aLogMayBeRotatedOrRemoved() {
        String log = "log=$DUCC_PROCESS_LOG_PREFIX-$$.log; ";
        ShareStatus rotated = run(sh(log + "echo one; mv $log $log.1; echo two"));

        assertThat(rotated.end()).isEqualTo(exited(0));
        assertThat(logFile(rotated, "POP", ".log.1")).hasContent("one\ntwo\n");
        assertThat(run(sh(log + "rm $log; seq 100000")).end()).isEqualTo(exited(0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProgramOutlivesALogThatCannotBeWrittenAndItsEndSaysSo(boolean attached) throws Exception {
        Draft program = sh(AWAIT + "seq 100000 && until [ -e end ]; do echo later; sleep 0.05; done");
        ShareId id = begin(attached ? program.attached(/* pipesOutput= */ false) : program);
        ShareStatus status = started(id);
        OutputRelays relays = new OutputRelays(new ShareStore(folder).launchFiles(id), false);
        for (long writer :
                soon().until(() -> relays.writers(status.pid()), writers -> writers.size() == (attached ? 2 : 1))) {
            assertThat(new ProcessBuilder("prlimit", "--core=0", "--fsize=0", "--pid", "" + writer)
                            .start()
                            .waitFor())
                    .isZero();
        }

        Files.createFile(home.resolve("go"));
        soon().until(() -> log(status).contains("later"));
        Files.createFile(home.resolve("end"));

        assertThat(ended(id).end().cause()).isEqualTo(ShareStatus.Cause.STREAM_CUT);
        assertThat(ended(id).end().exitCode()).isZero();
    }
}
