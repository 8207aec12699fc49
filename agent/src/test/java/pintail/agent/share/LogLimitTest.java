package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.self;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import pintail.protocol.ShareId;
import pintail.protocol.files.LogPage;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.units.Sizes;

class LogLimitTest extends NodeFixture {
    private static final long LIMIT = 4 * Sizes.KIB;
    private static final String WHY = "killed: its log is over the limit of 4K (ducc.share.log.max)";
    private static final ShareStatus.End KILLED = new ShareStatus.End(ShareStatus.Cause.EXCESS_LOG, 137, WHY);

    @Override
    boolean cgroups() {
        return false;
    }

    @Test
    void aLogPastItsLimitIsKeptWholeAndSaysWhyItEnds() {
        ShareStatus status = run(sh("printf %04097d 0; exec sleep 600").log(LIMIT));

        assertThat(status.end()).isEqualTo(KILLED);
        assertThat(log(status)).isEqualTo("0".repeat(4097) + "\nducc: " + WHY + "\n");
    }

    @Test
    void aLogMayReachItsLimit() {
        assertThat(run(sh("printf %04096d 0; sleep 0.3").log(LIMIT)).end()).isEqualTo(exited(0));
    }

    @Test
    void bothFilesOfAnAttachedProgramCount() {
        ShareStatus status = run(sh("printf %03000d 0; printf %03000d 0 >&2; exec sleep 600")
                .attached()
                .log(LIMIT));

        assertThat(status.end()).isEqualTo(KILLED);
        assertThat(log(status)).isEqualTo("0".repeat(3000));
        assertThat(logFile(status, "POP", LogPage.STDERR_SUFFIX)).content().endsWith(WHY + "\n");
    }

    @Test
    void theNextAgentEnforcesItEvenOnALogThatWasRemoved() throws Exception {
        ShareId id = begin(sh("until [ -e go ]; do sleep 0.02; done; printf %05000d 0; exec sleep 600")
                .log(LIMIT));
        Files.delete(logFile(started(id), "POP", ".log"));
        detach();

        openShares(self());
        Files.createFile(home.resolve("go"));

        assertThat(ended(id).end()).isEqualTo(KILLED);
    }
}
