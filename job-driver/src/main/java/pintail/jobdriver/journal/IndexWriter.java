package pintail.jobdriver.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Sizes;

/**
 * Writes the index of a journal segment as that grows, so that readers need not scan it. It is only an aid: no job
 * fails for want of it.
 */
final class IndexWriter implements Closeable {
    /** Readers scan this much quickly enough, so a small job has no index. */
    private static final long MIN_INDEXED = Sizes.MIB;

    private static final int MAX_PACKED = 256 << 10;

    private final Path file;
    private final JournalHeader header;
    private JournalIndexBlock pending = new JournalIndexBlock(0);
    private @Nullable EntryWriter out;
    private boolean failed;

    IndexWriter(Path file, JournalHeader header) {
        this.file = file;
        this.header = header;
    }

    /** Returns whether so much is pending that the segment should be synced. */
    boolean appended(JournalEntry entry, int bytes) {
        pending.add(entry, bytes);
        return pending.packedBytes() >= MAX_PACKED;
    }

    /** Only records that are on disk are indexed, so that no crash leaves the index ahead of its segment. */
    void synced() {
        if (pending.length() < MIN_INDEXED && pending.packedBytes() < MAX_PACKED) {
            return;
        }
        if (!failed) {
            try {
                write(pending.entry());
            } catch (IOException readersWillScan) {
                failed = true;
            }
        }
        pending = pending.next();
    }

    private void write(JournalEntry block) throws IOException {
        if (out == null) {
            out = new EntryWriter(file);
            out.append(header.entry());
        }
        out.append(block);
        out.flush();
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }
}
