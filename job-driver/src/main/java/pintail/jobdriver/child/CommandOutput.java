package pintail.jobdriver.child;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Set;
import java.util.stream.Stream;
import pintail.transport.process.OpenFiles;

/**
 * The pipes for the stdout and stderr of a spawner's commands. Each command opens them anew, so their end is the end of
 * its output, and the next command can use them too.
 */
final class CommandOutput {
    /** A command that writes this much may fill a pipe before anything reads it. */
    private static final int LARGE_READ = 16 << 10;

    final PipeReader stdout;
    final PipeReader stderr;
    private boolean large;

    final class PipeReader {
        final String path;
        private final Pipe.SourceChannel source;
        private final SelectionKey key;
        private boolean ended;

        private PipeReader(ProcPipe pipe, Selector selector) throws IOException {
            pipe.sink.close();
            source = pipe.source;
            path = ProcPipe.pathOf(source);
            key = source.configureBlocking(false).register(selector, 0);
        }

        /** A pipe with no writer is always ready, so it is waited for only once a read has found one. */
        int read(byte[] buffer, boolean exited) throws IOException {
            int count = ended ? -1 : source.read(ByteBuffer.wrap(buffer));
            ended = count < 0 && exited;
            key.interestOps(count < 0 ? 0 : SelectionKey.OP_READ);
            large |= count >= LARGE_READ;
            return Math.max(0, count);
        }

        private boolean isWaitedFor() {
            return key.interestOps() != 0;
        }
    }

    CommandOutput(ProcPipe stdout, ProcPipe stderr, Selector selector) throws IOException {
        this.stdout = new PipeReader(stdout, selector);
        this.stderr = new PipeReader(stderr, selector);
    }

    boolean ended() {
        return stdout.ended && stderr.ended;
    }

    /** Whether a command may be waiting for room in a pipe that nothing watches yet. */
    boolean mayBeFull() {
        return large && !stdout.isWaitedFor() && !stderr.isWaitedFor();
    }

    /** As /proc names them. */
    Set<String> openPipes() {
        return Stream.of(stdout, stderr)
                .filter(reader -> !reader.ended)
                .map(reader -> OpenFiles.of(ProcessHandle.current().pid(), ProcPipe.descriptorOf(reader.source)))
                .collect(toSet());
    }

    /** Readies them for the next command. Returns false if they have been closed. */
    boolean reuse() {
        stdout.ended = false;
        stderr.ended = false;
        return stdout.source.isOpen();
    }

    /** For a command that has exited. What it has left behind must not write to the next one's output. */
    void closeUnlessEnded() throws IOException {
        if (!ended()) {
            stdout.source.close();
            stderr.source.close();
        }
    }
}
