package pintail.jobdriver.journal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.WorkFolder;
import pintail.transport.local.DurableFiles;

/**
 * A job's journal in the hands of one driver.
 *
 * @param past what earlier drivers wrote; it is not refreshed
 * @param segment this driver's own
 */
public record Journal(JournalReader past, Header header, EntryWriter segment) {
    /** Seals what earlier drivers wrote at its last whole record, and starts a new segment. */
    public static Journal open(LogFolder folder, UUID cluster, int driver, @Nullable WorkFolder retryOf)
            throws IOException {
        try (JournalReader past = new JournalReader(folder)) {
            past.refresh();
            Header last = past.header();
            if (last != null) {
                Path file = folder.segment(last.driver());
                if (!last.cluster().equals(cluster)) {
                    throw new IOException(file + " belongs to another cluster");
                }
                if (last.driver() >= driver) {
                    throw new IOException(file + " shows that a later driver has taken the job over");
                }
                // The seal may cover records that their writer never synced.
                try (FileChannel unsynced = FileChannel.open(file, StandardOpenOption.WRITE)) {
                    unsynced.force(false);
                }
            }
            Header header = new Header(cluster, folder.work(), driver, past.lengths(), retryOf);
            EntryWriter segment =
                    new EntryWriter(folder.segment(driver), new IndexWriter(folder.index(driver), header));
            segment.append(header.entry());
            segment.sync();
            DurableFiles.syncFolder(folder.path());
            return new Journal(past, header, segment);
        }
    }

    public LogFolder folder() {
        return past.folder();
    }
}
