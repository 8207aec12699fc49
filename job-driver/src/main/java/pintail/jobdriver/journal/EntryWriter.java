package pintail.jobdriver.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import pintail.protocol.files.IoFailures;

/** Appends to a new file one line for each entry: {@code CHECKSUM KIND NUMBER JSON}. */
public final class EntryWriter implements Closeable {
    /** The checksum, its blank and the line feed. */
    private static final int FRAME_BYTES = 10;

    private final Path file;
    private final FileChannel channel;
    private final OutputStream out;
    private final @Nullable IndexWriter index;
    private boolean unsynced;

    /** Anything written after half a record would turn a torn tail into damage. */
    private @Nullable IOException broken;

    private interface Write {
        void run() throws IOException;
    }

    public EntryWriter(Path file) throws IOException {
        this(file, null);
    }

    EntryWriter(Path file, @Nullable IndexWriter index) throws IOException {
        this.index = index;
        this.file = file;
        channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
    }

    public synchronized void append(Entry entry) throws IOException {
        byte[] label = (entry.kind().letter + " " + entry.number() + " ").getBytes(UTF_8);
        CRC32C checksum = new CRC32C();
        checksum.update(label);
        checksum.update(entry.json());
        unsynced = true;
        attempt(() -> {
            out.write(HexFormat.of().toHexDigits((int) checksum.getValue()).getBytes(UTF_8));
            out.write(' ');
            out.write(label);
            out.write(entry.json());
            out.write('\n');
        });
        if (index != null && index.appended(entry, FRAME_BYTES + label.length + entry.json().length)) {
            sync();
        }
    }

    /** Lets readers see all that was appended. */
    public synchronized void flush() throws IOException {
        attempt(out::flush);
    }

    public synchronized void sync() throws IOException {
        if (unsynced) {
            flush();
            attempt(() -> channel.force(false));
            unsynced = false;
            if (index != null) {
                index.synced();
            }
        }
    }

    private void attempt(Write write) throws IOException {
        if (broken != null) {
            throw broken;
        }
        try {
            write.run();
        } catch (IOException failure) {
            broken = new IOException("cannot write " + file + ": " + IoFailures.reason(failure), failure);
            throw broken;
        }
    }

    /** Drops what has not been flushed. */
    @Override
    public void close() throws IOException {
        try (index) {
            channel.close();
        }
    }
}
