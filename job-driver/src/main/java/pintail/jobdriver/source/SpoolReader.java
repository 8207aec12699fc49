package pintail.jobdriver.source;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.journal.DamageException;
import pintail.jobdriver.journal.EntryReader;
import pintail.jobdriver.journal.JournalEntry;
import pintail.jobdriver.journal.JournalHeader;
import pintail.jobdriver.journal.JournalSummary;
import pintail.jobdriver.journal.LogFolder;
import pintail.protocol.files.IoFailures;

/** Reads a spool's items in order, and passes over the damaged ones. */
final class SpoolReader implements Closeable {
    private final EntryReader records;
    private final Path file;
    private final UUID work;
    private @Nullable JournalEntry ahead;
    private boolean foreign;
    private String damage = "";

    SpoolReader(LogFolder folder, JournalSummary.Spooled spooled) throws IOException {
        this(folder.spool(spooled.driver()), spooled.ownerIn(folder));
    }

    SpoolReader(Path file, UUID work) throws IOException {
        this.file = file;
        this.work = work;
        records = new EntryReader(file);
    }

    /** Null if the item's record is lost. Indexes must rise, and be of items that are known to have been written. */
    @Nullable
    JournalEntry item(long index) throws IOException {
        while (!foreign && (ahead == null || ahead.number() < index)) {
            long at = records.offset();
            try {
                JournalEntry entry = records.require();
                if (entry.kind() == JournalEntry.Kind.HEADER) {
                    checkOwner(entry);
                } else {
                    ahead = entry;
                }
            } catch (DamageException passedOver) {
                damage = IoFailures.reason(passedOver);
                if (records.offset() == at) {
                    return null;
                }
            }
        }
        return !foreign && ahead != null && ahead.number() == index ? ahead : null;
    }

    private void checkOwner(JournalEntry header) throws IOException {
        try {
            JournalHeader.of(header, file, work);
        } catch (DamageException ofAnotherJob) {
            foreign = true;
            throw ofAnotherJob;
        }
    }

    /** Why the last item was lost. */
    DamageException damage() {
        return new DamageException(damage.isEmpty() ? file + " lacks some of its records" : damage);
    }

    @Override
    public void close() throws IOException {
        records.close();
    }
}
