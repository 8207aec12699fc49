package pintail.agent.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import pintail.agent.Fixtures;
import pintail.protocol.Json;
import pintail.protocol.ShareId;
import pintail.protocol.files.InputChunk.Taken;
import pintail.protocol.files.LogPage;
import pintail.protocol.node.ShareStatus;
import pintail.transport.process.ProcessId;

class InputTest extends NodeFixture {
    @Override
    boolean cgroups() {
        return false;
    }

    private Taken offer(ShareId id, long offset, String text, boolean last) {
        return shares.offer(id, offset, text.getBytes(UTF_8), last);
    }

    @Test
    void inputIsTakenOnceAndInOrder() {
        assertThat(offer(ShareId.parse("1.1"), 0, "abc", false)).isEqualTo(new Taken(0, false));
        ShareId id = started(begin(sh("cat; echo warning >&2").attached())).id();

        assertThat(offer(id, 0, "abc", false)).isEqualTo(new Taken(3, false));
        assertThat(offer(id, 0, "abc", false)).isEqualTo(new Taken(3, false));
        assertThat(offer(id, 5, "f", true)).isEqualTo(new Taken(3, false));
        assertThat(offer(id, 2, "cdef", true)).isEqualTo(new Taken(6, true));

        assertThat(log(ended(id))).isEqualTo("abcdef");
        assertThat(logFile(ended(id), "POP", LogPage.STDERR_SUFFIX)).hasContent("warning");
    }

    @Test
    void aSlowReaderHoldsBackTheSenderAndLosesNothing() throws IOException {
        ShareId id = started(
                        begin(sh("until [ -e go ]; do sleep 0.05; done; wc -c").attached()))
                .id();
        String input = "x".repeat(3 << 20);

        assertThat(offer(id, 0, input, true)).isEqualTo(new Taken(1 << 20, false));
        Files.createFile(home.resolve("go"));
        soon().until(() -> offer(id, 0, input, true).closed());

        assertThat(log(ended(id))).isEqualTo(input.length() + "\n");
    }

    @Test
    void aProgramThatClosesItsStdinTakesNoMore() {
        ShareId id = started(begin(sh("exec sleep 600 <&-").attached())).id();
        AtomicLong offset = new AtomicLong();

        soon().until(() -> offer(id, offset.getAndIncrement(), "x", false).closed());
    }

    @Test
    void aProgramThatEndsWithStdinOpenLeavesNoHolder() throws IOException {
        ShareId id = started(begin(sh("read line").attached())).id();
        ProcessId holder = Json.read(Files.readString(folder.resolve("shares/" + id + ".holder")), ProcessId.class);
        assertThat(holder.alive()).isTrue();

        offer(id, 0, "line\n", false);

        assertThat(ended(id).end()).isEqualTo(exited(0));
        soon().until(() -> !holder.alive());
    }

    @Test
    void aProgramThatHasClosedItsStdinIsNotFailedByANewAgent() throws Exception {
        ShareId id = started(begin(
                        sh("exec <&-; until [ -e go ]; do sleep 0.05; done").attached()))
                .id();
        detach();

        openShares(Fixtures.self());
        soon().until(() -> offer(id, 0, "x", false).closed());
        Files.createFile(home.resolve("go"));

        assertThat(ended(id).end()).isEqualTo(exited(0));
    }

    @Test
    void aLaunchThatCannotRecordItsHolderLeavesNoProcess() throws IOException {
        ShareId id = ShareId.parse("1.1");
        String prefix = folder.resolve("shares/" + id).toString();
        Files.createDirectory(Path.of(prefix + ".holder"));

        assertThat(ended(begin(id, sh("cat").attached())).end().cause()).isEqualTo(ShareStatus.Cause.LAUNCH_FAILED);
        soon().until(() -> ProcessHandle.current()
                .children()
                .noneMatch(child -> child.info().commandLine().orElse("").contains(prefix)));
    }
}
