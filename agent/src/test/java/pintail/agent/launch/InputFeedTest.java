package pintail.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.files.InputChunk;
import pintail.transport.process.ProcessId;

class InputFeedTest {
    @TempDir
    Path folder;

    private final byte[] chunk = new byte[InputChunk.MAX_BYTES];
    private final List<Pipe> pipes = new ArrayList<>();
    private final List<InputFeed> feeds = new ArrayList<>();

    private long takenForAProgramThatDoesNotRead() throws IOException {
        Pipe pipe = Pipe.open();
        InputFeed feed = new InputFeed();
        pipes.add(pipe);
        feeds.add(feed);
        LaunchFiles files = new LaunchFiles(folder.resolve(pipes.size() + ".1"));
        feed.open(files, ProcessId.UNKNOWN, Channels.newOutputStream(pipe.sink()), 0);
        return feed.offer(0, chunk, false).offset();
    }

    @AfterEach
    void endPrograms() throws IOException {
        for (Pipe pipe : pipes) {
            pipe.source().close();
        }
        feeds.forEach(InputFeed::close);
    }

    @Test
    void programsThatDoNotReadShareABoundedBufferAndGiveItBackAtTheirEnd() throws IOException {
        LongSummaryStatistics taken = new LongSummaryStatistics();
        while (taken.getCount() < 100) {
            taken.accept(takenForAProgramThatDoesNotRead());
        }

        assertThat(taken.getSum()).isLessThan(24 << 20);
        assertThat(taken.getMin()).isGreaterThanOrEqualTo(InputChunk.MIN_ROOM_BYTES);

        soon().until(() -> {
            endPrograms();
            return takenForAProgramThatDoesNotRead() == chunk.length;
        });
    }
}
