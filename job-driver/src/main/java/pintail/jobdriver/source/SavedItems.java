package pintail.jobdriver.source;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.journal.DamageException;
import pintail.jobdriver.journal.HeaderLine;
import pintail.jobdriver.journal.JournalEntry;
import pintail.jobdriver.journal.JournalReader;
import pintail.jobdriver.journal.JournalSummary;
import pintail.protocol.files.IoFailures;

/** The items of a job that read its source to the end: from its spool, or where that is damaged, from its results. */
final class SavedItems implements Source, Closeable {
    private final JournalReader journal;
    private final JournalSummary.Spooled spooled;
    private @Nullable SpoolReader spool;
    private String damage = "";

    SavedItems(JournalReader journal, JournalSummary.Spooled spooled) {
        this.journal = journal;
        this.spooled = spooled;
    }

    String headerLine() throws IOException {
        return HeaderLine.read(journal.folder());
    }

    boolean hasHeaderLine() throws IOException {
        try {
            var unused = headerLine();
            return true;
        } catch (NoSuchFileException gone) {
            damage = IoFailures.reason(gone);
            return false;
        }
    }

    long count() {
        return spooled.items();
    }

    /** Whether no item is lost. It reads them all. */
    boolean whole() throws IOException {
        try {
            for (long index = 0; index < count(); index++) {
                if (item(index) == null) {
                    return false;
                }
            }
            return true;
        } finally {
            close();
        }
    }

    @Override
    public void read(Sink sink) throws IOException {
        for (long index = 0; index < count(); index++) {
            String item = item(index);
            if (item == null) {
                throw new DamageException(damage);
            }
            sink.add(item);
        }
    }

    /** Null if it is lost. Indexes must rise until this is closed. */
    @Nullable
    String item(long index) throws IOException {
        try {
            if (spool == null) {
                spool = new SpoolReader(journal.folder(), spooled);
            }
            JournalEntry saved = spool.item(index);
            if (saved != null) {
                return saved.text();
            }
            damage = IoFailures.reason(spool.damage());
        } catch (NoSuchFileException gone) {
            damage = IoFailures.reason(gone);
        }
        return journal.summary().hasResult(index) ? Spooler.itemOf(journal.result(index)) : null;
    }

    /** Why the last item was not in the spool. */
    String damage() {
        return damage;
    }

    @Override
    public void close() throws IOException {
        SpoolReader open = spool;
        spool = null;
        if (open != null) {
            open.close();
        }
    }
}
