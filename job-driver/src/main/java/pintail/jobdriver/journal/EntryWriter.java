package pintail.jobdriver.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HexFormat;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import pintail.logfolder.LogPermissions;
import pintail.protocol.files.IoFailures;

/** Appends to a new file one line for each entry: {@code CHECKSUM KIND NUMBER JSON}. */
public final class EntryWriter implements Closeable {
    /** The checksum, its blank and the line feed. */
    private static final int FRAME_BYTES = 10;

    private final Path file;
    private final FileChannel channel;
    private final OutputStream out;
    private final @Nullable IndexWriter index;
    private final Object fileKey;
    private long length;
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
        // Without APPEND, a write after a truncation would leave a hole and restore the expected size.
        channel = FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.APPEND),
                LogPermissions.forFileIn(file.resolveSibling(".")));
        fileKey = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
    }

    public synchronized void append(JournalEntry entry) throws IOException {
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
        int bytes = FRAME_BYTES + label.length + entry.json().length;
        length += bytes;
        if (index != null && index.appended(entry, bytes)) {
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
            verify();
            unsynced = false;
            if (index != null) {
                index.synced();
            }
        }
    }

    /** Fails if the path has stopped leading to all that was appended, since writing on would save nothing. */
    public synchronized void verify() throws IOException {
        flush();
        BasicFileAttributes now = FileGuard.attributesOf(file);
        if (now != null && !fileKey.equals(now.fileKey())) {
            throw FileGuard.changed(file, "replaced");
        }
        if (now != null && now.size() != length) {
            throw FileGuard.changed(file, now.size() < length ? "truncated" : "written to by another program");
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
    public synchronized void close() throws IOException {
        try (index) {
            channel.close();
        }
    }
}
