package pintail.jobdriver.child;

import java.io.ByteArrayOutputStream;

/** Keeps only the end of what is written to it. */
public final class TailBuffer extends ByteArrayOutputStream {
    private final int maxBytes;

    public TailBuffer(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    @Override
    public synchronized void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        int fresh = Math.min(length, maxBytes);
        int kept = Math.min(count, maxBytes - fresh);
        System.arraycopy(buf, count - kept, buf, 0, kept);
        count = kept;
        super.write(bytes, offset + length - fresh, fresh);
    }
}
