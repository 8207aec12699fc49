package pintail.agent.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.self;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.agent.Draft;
import pintail.logfolder.LogGap;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;

class LogLimitTest extends NodeFixture {
    private static final long LIMIT = 5000;
    private static final String FLOOD = "seq 500000";
    private static final String OUTPUT =
            IntStream.rangeClosed(1, 500_000).mapToObj(line -> line + "\n").collect(joining());

    @Override
    boolean cgroups() {
        return false;
    }

    private void assertKeptStartAndEnd(ShareStatus status) throws IOException {
        try (FileChannel file = FileChannel.open(logFile(status, "POP", ".log"))) {
            LogGap gap = LogGap.find(file).orElseThrow();
            assertThat(log(status))
                    .isEqualTo(OUTPUT.substring(0, 1024)
                            + new String(gap.marker(), UTF_8)
                            + OUTPUT.substring((int) gap.end()));
            assertThat(file.size()).isLessThanOrEqualTo(LIMIT);
        }
    }

    @Test
    void aProgramOutlivesItsLogLimitAndTheLogKeepsItsStartAndEnd() throws IOException {
        for (Draft draft :
                List.of(sh(FLOOD + "; exit 3"), sh(FLOOD + " >&2; exit 3").asFrameworkProgram())) {
            ShareStatus status = run(draft.log(LIMIT));

            assertThat(status.end()).isEqualTo(exited(3));
            assertKeptStartAndEnd(status);
            assertThat(log(status)).endsWith(OUTPUT.substring(OUTPUT.length() - 1250));
            assertThat(Files.getPosixFilePermissions(logFile(status, "POP", ".log")))
                    .isEqualTo(Files.getPosixFilePermissions(logFile(run(sh("true")), "POP", ".log")));
        }
    }

    @Test
    void aLogMayReachItsLimit() {
        assertThat(log(run(sh("printf %05000d 0").log(LIMIT)))).isEqualTo("0".repeat(5000));
    }

    @Test
    void theLimitHoldsWhileTheProgramRunsAndNoAgentDoes() throws Exception {
        ShareId id = begin(sh("until [ -e go ]; do sleep 0.02; done; " + FLOOD + "; exec sleep 600")
                .log(LIMIT));
        ShareStatus status = started(id);
        detach();

        Files.createFile(home.resolve("go"));

        soon().until(() -> log(status).endsWith("\n500000\n"));
        assertThat(log(status)).startsWith("1\n2\n").contains("bytes were dropped here");
        assertThat(log(status).length()).isLessThan((int) LIMIT + (1 << 20));
        openShares(self());
    }

    @Test
    void aLogIsTruncatedWhenNoCopyCanBeMade() throws IOException {
        assertKeptStartAndEnd(run(
                sh("mkdir \"$DUCC_PROCESS_LOG_PREFIX-$$.log.part\"; " + FLOOD).log(LIMIT)));
    }

    @Test
    void aLogThatWasRemovedIsBegunAgainAtTheLimit() {
        ShareStatus status =
                run(sh("rm \"$DUCC_PROCESS_LOG_PREFIX-$$.log\"; " + FLOOD).log(LIMIT));

        assertThat(status.end()).isEqualTo(exited(0));
        assertThat(log(status)).endsWith("\n500000\n").hasSizeLessThanOrEqualTo((int) LIMIT);
    }
}
