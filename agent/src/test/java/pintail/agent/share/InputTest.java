package pintail.agent.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import pintail.protocol.ShareId;
import pintail.protocol.files.InputChunk;
import pintail.protocol.files.InputChunk.Taken;
import pintail.protocol.files.LogPage;

class InputTest extends NodeFixture {
    @Override
    boolean cgroups() {
        return false;
    }

    private Taken offer(ShareId id, long offset, String text, boolean last) {
        return shares.offer(id, new InputChunk(offset, Base64.getEncoder().encodeToString(text.getBytes(UTF_8)), last));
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
}
