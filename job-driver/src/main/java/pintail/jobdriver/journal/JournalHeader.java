package pintail.jobdriver.journal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.WorkFolder;

/**
 * The first record of a journal segment or a spool.
 *
 * @param sealed the length of each earlier driver's segment; whatever lies past it is not part of the journal
 * @param savesHeaderLine false for a driver of 0.1.0, which kept no {@link HeaderLine}
 */
public record JournalHeader(
        UUID cluster,
        UUID job,
        int driver,
        SortedMap<Integer, Long> sealed,
        @Nullable WorkFolder retryOf,
        boolean savesHeaderLine) {
    /** Version 1 is the same, except that it has no {@link LinkedFiles}. */
    private static final int FORMAT = 2;

    public JournalEntry entry() {
        return JournalEntry.of(JournalEntry.Kind.HEADER, FORMAT, this);
    }

    /** Refuses the file of another job, or of a format that this version cannot read. */
    public static JournalHeader of(JournalEntry entry, Path file, UUID job) throws IOException {
        if (entry.kind() != JournalEntry.Kind.HEADER) {
            throw new DamageException(file + " has lost its start");
        }
        if (entry.number() < 1 || entry.number() > FORMAT) {
            throw new IOException(file + " is in format " + entry.number() + ", and this version reads 1 to " + FORMAT);
        }
        JournalHeader header = entry.value(JournalHeader.class);
        if (!header.job.equals(job)) {
            throw new DamageException(file + " belongs to another job");
        }
        return header;
    }
}
