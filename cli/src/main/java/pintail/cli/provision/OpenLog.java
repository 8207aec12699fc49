package pintail.cli.provision;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An open log file and the position up to which it has been read. It stays valid when the file is renamed. */
final class OpenLog implements Closeable {
    /** In bytes. A longer line is dropped whole, since a part of it might read as something else. */
    static final int MAX_LINE_LENGTH = 8192;

    static final int MAX_PER_READ = 512 * 1024;
    private static final int TAIL_LENGTH = 1024;

    private final FileChannel channel;
    private final Object key;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private long position;

    /** The bytes before the position. They give away a file that was truncated and has grown again. */
    private byte[] lastRead = {};

    OpenLog(FileChannel channel, BasicFileAttributes attributes) {
        this.channel = channel;
        this.key = attributes.fileKey();
    }

    boolean is(BasicFileAttributes attributes) {
        return key.equals(attributes.fileKey());
    }

    void skipToEnd() throws IOException {
        position = Math.max(0, channel.size() - MAX_LINE_LENGTH - 1);
        read(new ArrayList<>());
    }

    /** Adds the new whole lines, and returns whether it got to the end. */
    boolean read(List<String> lines) throws IOException {
        int known = lastRead.length;
        byte[] bytes = bytesAt(position - known, known + MAX_PER_READ);
        if (bytes.length < known || !Arrays.equals(bytes, 0, known, lastRead, 0, known)) {
            position = 0;
            lastRead = new byte[0];
            line.reset();
            return read(lines);
        }
        for (int i = known; i < bytes.length; i++) {
            take(bytes[i], lines);
        }
        position += bytes.length - known;
        lastRead = Arrays.copyOfRange(bytes, Math.max(0, bytes.length - TAIL_LENGTH), bytes.length);
        return bytes.length - known < MAX_PER_READ;
    }

    private void take(byte next, List<String> lines) {
        if (next == '\n') {
            if (line.size() <= MAX_LINE_LENGTH) {
                String text = line.toString(UTF_8);
                lines.add(text.endsWith("\r") ? text.substring(0, text.length() - 1) : text);
            }
            line.reset();
        } else if (next != 0 && line.size() <= MAX_LINE_LENGTH) {
            // A writer that keeps its offset in a truncated file leaves zeros before its next line.
            line.write(next);
        }
    }

    private byte[] bytesAt(long start, int maxBytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.max(0, Math.min(maxBytes, channel.size() - start)));
        int count = 0;
        while (buffer.hasRemaining() && count >= 0) {
            count = channel.read(buffer, start + buffer.position());
        }
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
