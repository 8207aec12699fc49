package pintail.agent.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import pintail.protocol.files.InputChunk;

/** The bytes on their way to an attached program's stdin. Offering never waits: what does not fit is not taken. */
public final class InputFeed {
    static final int CAPACITY = 1 << 20;

    private final Deque<byte[]> pieces = new ArrayDeque<>();
    private boolean open;
    private boolean closed;
    private boolean abandoned;
    private long taken;
    private int waiting;

    public synchronized InputChunk.Taken offer(InputChunk chunk) {
        byte[] bytes = Base64.getDecoder().decode(chunk.base64());
        long end = chunk.offset() + bytes.length;
        if (open && !closed && chunk.offset() <= taken && taken <= end) {
            int from = (int) (taken - chunk.offset());
            int count = Math.min(bytes.length - from, CAPACITY - waiting);
            if (count > 0) {
                pieces.add(Arrays.copyOfRange(bytes, from, from + count));
                taken += count;
                waiting += count;
            }
            closed = chunk.last() && taken == end;
            notifyAll();
        }
        return new InputChunk.Taken(taken, closed);
    }

    synchronized void open() {
        open = true;
    }

    /** Takes no more. */
    public synchronized void close() {
        closed = true;
        abandoned = true;
        notifyAll();
    }

    /** Returns once the feed is closed and all that it took is written. */
    void copyTo(OutputStream stdin) throws IOException, InterruptedException {
        for (byte[] piece = next(0); piece != null; piece = next(piece.length)) {
            stdin.write(piece);
            stdin.flush();
        }
    }

    /** Notes nothing after {@link #close}, since the share's files may be gone by then and this one would stay. */
    synchronized void noteEnd(LaunchFiles files) throws IOException {
        if (!abandoned) {
            files.noteInputEnded();
        }
    }

    private synchronized byte @Nullable [] next(int written) throws InterruptedException {
        waiting -= written;
        while (pieces.isEmpty() && !closed) {
            wait();
        }
        return pieces.poll();
    }
}
