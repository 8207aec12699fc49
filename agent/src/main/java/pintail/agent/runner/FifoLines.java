package pintail.agent.runner;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Reads the lines that a runner writes to a FIFO, in bounded memory. */
final class FifoLines implements Closeable {
    private final FileChannel fifo;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).flip();

    /** Opening a FIFO only for reading would wait for a writer, which a runner that has died never becomes. */
    FifoLines(Path file) throws IOException {
        FileChannel writer = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try (writer) {
            fifo = FileChannel.open(file, StandardOpenOption.READ);
        }
    }

    /**
     * Adds to {@code line} until it has its end, which is left out, or {@code most} bytes. Returns whether it has ended.
     *
     * @throws EOFException when the runner has gone
     */
    boolean readInto(ByteArrayOutputStream line, int most) throws IOException {
        while (line.size() < most) {
            if (!buffer.hasRemaining()) {
                int count = fifo.read(buffer.clear());
                buffer.flip();
                if (count < 0) {
                    throw new EOFException();
                }
            }
            byte[] bytes = buffer.array();
            int start = buffer.position();
            int stop = Math.min(buffer.limit(), start + most - line.size());
            int end = start;
            while (end < stop && bytes[end] != '\n') {
                end++;
            }
            line.write(bytes, start, end - start);
            buffer.position(end < stop ? end + 1 : end);
            if (end < stop) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() throws IOException {
        fifo.close();
    }
}
