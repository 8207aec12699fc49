package pintail.agent.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.agent.Fixtures;
import pintail.agent.launch.OutputSpool;
import pintail.protocol.ShareId;
import pintail.protocol.files.LogPage;
import pintail.protocol.files.OutputChunk;
import pintail.protocol.files.OutputStreamName;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.transport.process.BackgroundProcesses;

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

    private OutputSpool spool(ShareId id) throws IOException {
        return new ShareStore(folder).spool(id);
    }

    /** Reads on from what {@code text} holds, to the end or until it has {@code enough}. */
    private static String read(OutputSpool spool, OutputStreamName stream, String before, int enough) {
        StringBuilder text = new StringBuilder(before);
        soon().until(() -> {
            OutputChunk chunk = spool.read(stream, text.length());
            text.append(new String(chunk.bytes(), UTF_8));
            return chunk.ended() || text.length() >= enough;
        });
        return text.toString();
    }

    private String readAll(ShareId id, OutputStreamName stream) throws IOException {
        return read(spool(id), stream, "", Integer.MAX_VALUE);
    }

    private static String seq(int last) {
        return IntStream.rangeClosed(1, last).mapToObj(line -> line + "\n").collect(Collectors.joining());
    }

    @Test
    void aSlowReaderHoldsTheProgramBackAndGetsEveryByteOnceAcrossAgents() throws Exception {
        ShareId id = begin(sh("seq 4000000; touch done").attached().log(1 << 20));
        started(id);
        soon().until(spool(id)::full);
        String start = read(spool(id), OutputStreamName.STDOUT, "", 1000);
        assertThat(home.resolve("done")).doesNotExist();

        detach();
        openShares(Fixtures.self());
        String whole = read(spool(id), OutputStreamName.STDOUT, start, Integer.MAX_VALUE);

        assertThat(whole.equals(seq(4_000_000))).as("the output is whole").isTrue();
        assertThat(ended(id).end()).isEqualTo(exited(0));
        assertThat(log(ended(id))).startsWith("1\n").contains("were dropped").endsWith("\n4000000\n");
        assertThat(spool(id).read(OutputStreamName.STDOUT, whole.length()).ended())
                .isTrue();
    }

    @Test
    void outputOutlivesItsShareAndItsLogUntilItIsReadOrADayOld() throws IOException {
        ShareId id = run(sh("rm \"$DUCC_PROCESS_LOG_PREFIX-$$.err.log\"; echo kept >&2")
                        .attached())
                .id();
        assertThat(ended(id).end()).isEqualTo(exited(0));
        shares.forget(id);
        soon().until(() -> shares.ids().isEmpty());
        Instant later = Instant.now().plus(Duration.ofHours(1));

        spool(id).deleteIfExpired(later);
        assertThat(readAll(id, OutputStreamName.STDERR)).isEqualTo("kept\n");
        assertThat(readAll(id, OutputStreamName.STDOUT)).isEmpty();
        spool(id).deleteIfExpired(later);

        assertThat(spool(id).folder()).doesNotExist();
        assertThatThrownBy(() -> spool(id).read(OutputStreamName.STDERR, 0)).hasMessage("it is no longer kept");
    }

    @Test
    void aSecondReaderIsRefusedWhatTheFirstHasTaken() throws IOException {
        ShareId id = run(sh("echo once").attached()).id();
        assertThat(readAll(id, OutputStreamName.STDOUT)).isEqualTo("once\n");

        assertThat(spool(id).read(OutputStreamName.STDOUT, 5).ended()).isTrue();
        assertThatThrownBy(() -> spool(id).read(OutputStreamName.STDOUT, 0))
                .hasMessage("another reader has taken the bytes at 0");
    }

    @Test
    void aStopEndsAProgramThatNobodyReadsAndItsCopier() throws IOException {
        ShareId id = started(begin(command("yes").attached())).id();
        OutputSpool spool = spool(id);
        soon().until(spool::full);

        shares.stop(id, new ShareOrder.Stop(ShareOrder.StopMode.TERMINATE, Duration.ZERO));

        assertThat(ended(id).end().cause()).isEqualTo(ShareStatus.Cause.STOPPED);
        soon().until(() -> Files.exists(spool.folder().resolve("stdout.end")));
        assertThatThrownBy(() -> spool.read(OutputStreamName.STDERR, 1)).hasMessage("it has only 0 bytes");
    }

    @Test
    void aBackgroundWriterIsNotTakenForADaemonWhileItWaitsForTheReader() throws Exception {
        ShareId id = started(begin(sh("seq 4000000 &").attached())).id();
        soon().until(spool(id)::full);

        soon().during(BackgroundProcesses.Timeouts.DEFAULT.daemons().plusSeconds(2))
                .until(() -> status(id).end() == null);

        assertThat(readAll(id, OutputStreamName.STDOUT).length())
                .isEqualTo(seq(4_000_000).length());
        assertThat(ended(id).end()).isEqualTo(exited(0));
    }
}
