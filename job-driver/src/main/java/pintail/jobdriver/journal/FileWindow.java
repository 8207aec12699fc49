package pintail.jobdriver.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * The part of a file that is in memory, from which lines are read in place. It starts small, so that a small file or
 * a single record costs little, and reads more at a time while it moves forward.
 */
final class FileWindow implements Closeable {
    private static final int MIN_READ = 2 << 10;
    private static final int MAX_READ = 64 << 10;

    private final FileChannel channel;
    private byte[] bytes = new byte[MIN_READ];
    private int readSize = MIN_READ;
    private long fileOffset;
    private int start;
    private int end;

    FileWindow(Path file) throws IOException {
        channel = FileChannel.open(file);
    }

    /** The file from {@link #offset} on is in this array from {@link #start} on. A read may change both. */
    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    long offset() {
        return fileOffset + start;
    }

    /** How many bytes from the start on are in memory. */
    int available() {
        return end - start;
    }

    void seek(long target) {
        if (target >= fileOffset && target <= fileOffset + end) {
            start = (int) (target - fileOffset);
            return;
        }
        if (target < fileOffset || target > fileOffset + end + MAX_READ) {
            readSize = MIN_READ;
        }
        reloadAt(target);
    }

    /** Forgets what is in memory, as for a tail that its writer may yet replace. */
    void reloadAt(long target) {
        fileOffset = target;
        start = 0;
        end = 0;
    }

    /** The length of the line at the start, without its line feed; -1 if the file or the limit ends before that. */
    int lineLength(int limit) throws IOException {
        for (int searched = 0; ; ) {
            int feed = nextFeed(bytes, start + searched, end);
            if (feed < end) {
                return feed - start;
            }
            searched = available();
            if (searched >= limit || !readMore()) {
                return -1;
            }
        }
    }

    private static int nextFeed(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != '\n') {
            at++;
        }
        return at;
    }

    private boolean readMore() throws IOException {
        int kept = available();
        if (bytes.length - end < readSize) {
            int needed = kept + readSize;
            // An array that grew for a long line is given up after it.
            boolean suits = needed <= bytes.length && bytes.length <= Math.max(4 * needed, 4 * MAX_READ);
            byte[] target = suits ? bytes : new byte[needed + needed / 2];
            System.arraycopy(bytes, start, target, 0, kept);
            bytes = target;
            fileOffset += start;
            start = 0;
            end = kept;
        }
        int count = channel.read(ByteBuffer.wrap(bytes, end, readSize), fileOffset + end);
        if (count == readSize) {
            readSize = Math.min(MAX_READ, 2 * readSize);
        }
        end += Math.max(0, count);
        return count > 0;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
