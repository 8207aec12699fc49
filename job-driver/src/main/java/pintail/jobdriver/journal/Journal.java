package pintail.jobdriver.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Counts;
import pintail.protocol.work.WorkFolder;

/**
 * A job's journal of results, opened for writing by one driver. Each driver appends to a segment file of its own.
 *
 * @param past what earlier drivers wrote; it is not refreshed
 * @param segment this driver's own
 * @param guards for the other files that the job relies on
 */
public record Journal(JournalReader past, JournalHeader header, EntryWriter segment, List<FileGuard> guards)
        implements Closeable {
    /**
     * Seals what earlier drivers wrote at its last whole record, and starts a new segment. A refusal writes nothing.
     *
     * @param accepted how many results the head has counted
     */
    public static Journal open(LogFolder folder, UUID cluster, int driver, @Nullable WorkFolder retryOf, long accepted)
            throws IOException {
        try (JournalReader past = new JournalReader(folder)) {
            past.refresh();
            requireResumable(past, cluster, driver, accepted);
            if (past.newestDriver() > 0) {
                // The seal may cover records that their writer never synced.
                try (FileChannel unsynced =
                        FileChannel.open(folder.segment(past.newestDriver()), StandardOpenOption.WRITE)) {
                    unsynced.force(false);
                }
            }
            List<FileGuard> guards = guardsFor(past);
            JournalHeader header = new JournalHeader(cluster, folder.work(), driver, past.lengths(), retryOf, true);
            EntryWriter segment =
                    new EntryWriter(folder.segment(driver), new IndexWriter(folder.index(driver), header));
            try {
                segment.start(header);
                // A first header that names no other file can wait for the first record, since its loss costs nothing.
                if (past.newestDriver() > 0 || retryOf != null) {
                    segment.force();
                }
            } catch (IOException failure) {
                segment.close();
                throw failure;
            }
            return new Journal(past, header, segment, guards);
        }
    }

    private static void requireResumable(JournalReader past, UUID cluster, int driver, long accepted)
            throws IOException {
        LogFolder folder = past.folder();
        JournalHeader last = past.header();
        if (last != null && !last.cluster().equals(cluster)) {
            throw new IOException(folder.segment(last.driver()) + " belongs to another cluster");
        }
        if (past.newestDriver() >= driver) {
            throw new IOException(
                    folder.segment(past.newestDriver()) + " shows that a later driver has taken the job over");
        }
        // To go on would give items a second result.
        long found = past.summary().counts().finished();
        if (found < accepted) {
            throw new IOException("its new driver finds " + found + " of " + Counts.of(accepted, "accepted result")
                    + " in " + folder.path() + ": "
                    + past.damage().stream().findFirst().orElse("the journal was removed or truncated"));
        }
        JournalSummary.Spooled spooled = past.summary().spooled();
        if (spooled != null && Files.notExists(folder.spool(spooled.driver()))) {
            throw new IOException(folder.spool(spooled.driver()) + ", which held the job's items, is missing");
        }
    }

    private static List<FileGuard> guardsFor(JournalReader past) throws IOException {
        List<FileGuard> guards = new CopyOnWriteArrayList<>();
        for (int driver : past.lengths().keySet()) {
            if (Files.exists(past.folder().segment(driver))) {
                guards.add(new FileGuard(past.folder().segment(driver)));
            }
        }
        JournalSummary.Spooled spooled = past.summary().spooled();
        if (spooled != null) {
            guards.add(new FileGuard(past.folder().spool(spooled.driver())));
        }
        return guards;
    }

    /** Fails if one of the job's files has been removed, truncated or replaced. */
    public void verify() throws IOException {
        segment.verify();
        for (FileGuard guard : guards) {
            guard.verify();
        }
    }

    public LogFolder folder() {
        return past.folder();
    }

    /** Closes this driver's segment. Whoever reads {@code past} closes that, on their own thread. */
    @Override
    public void close() throws IOException {
        segment.close();
    }
}
