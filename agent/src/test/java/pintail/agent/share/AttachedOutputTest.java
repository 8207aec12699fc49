package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import pintail.protocol.files.LogPage;
import pintail.protocol.node.ShareStatus;

class AttachedOutputTest extends NodeFixture {
    @Override
    boolean cgroups() {
        return false;
    }

    @Test
    void openingAStreamByNameLosesNothing() {
        ShareStatus status = run(sh("echo one; echo two >/dev/stdout; echo 1 >/dev/stderr; echo 2 >/dev/stderr")
                .attached());

        assertThat(status.end()).isEqualTo(exited(0));
        assertThat(log(status)).isEqualTo("one\ntwo\n");
        assertThat(logFile(status, "POP", LogPage.STDERR_SUFFIX)).content().isEqualTo("1\n2\n");
    }

    @Test
    void outputIsReadToItsEndButADaemonIsNotWaitedFor() {
        ShareStatus status = run(sh("(while kill -0 $$ 2>/dev/null; do sleep 0.1; done; echo late; exec sleep 600) &")
                .attached());

        assertThat(log(status)).isEqualTo("late\n");
        assertThat(status.end().cause()).isEqualTo(ShareStatus.Cause.EXITED);
        assertThat(status.end().detail()).contains("still had the output open");
    }

    @Test
    void aServerThatHasAPipeAsStdinAndNoneOfTheOutputCutsNothing() {
        ShareStatus status =
                run(sh("echo settings | sleep 600 >/dev/null 2>&1 & echo done").attached());

        assertThat(status.end()).isEqualTo(exited(0));
        assertThat(log(status)).isEqualTo("done\n");
    }

    @Test
    void aLogThatIsRemovedCutsTheOutput() {
        ShareStatus status = run(
                sh("rm \"$DUCC_PROCESS_LOG_PREFIX-$$.err.log\"; echo lost >&2").attached());

        assertThat(status.end())
                .isEqualTo(new ShareStatus.End(
                        ShareStatus.Cause.STREAM_CUT, 0, "its stderr was cut: its log was removed on node n1"));
    }
}
