package pintail.jobdriver.source;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.journal.Entry;
import pintail.jobdriver.journal.EntryReader;
import pintail.jobdriver.journal.Header;
import pintail.jobdriver.journal.HeaderLine;
import pintail.jobdriver.journal.JournalReader;
import pintail.jobdriver.journal.LogFolder;
import pintail.jobdriver.journal.Summary;
import pintail.protocol.work.WorkFolder;

/**
 * The jobs that a retry takes over from, nearest first. It goes back past one whose spool is incomplete, since that may
 * have been stopped before it had taken over everything itself.
 */
final class Ancestry implements Closeable {
    private final List<JournalReader> journals = new ArrayList<>();

    Ancestry(@Nullable WorkFolder retryOf) throws IOException {
        for (WorkFolder folder = retryOf; folder != null; ) {
            try (JournalReader journal = new JournalReader(LogFolder.open(folder))) {
                journal.refresh();
                journals.add(journal);
                Header header = journal.header();
                folder = header == null || journal.summary().spooled() != null ? null : header.retryOf();
            }
        }
    }

    /** The saved items of the job that read its source to the end, if one did. */
    Optional<Source> savedItems() {
        for (JournalReader journal : journals) {
            Summary.Spooled spooled = journal.summary().spooled();
            if (spooled != null) {
                return Optional.of(sink -> {
                    try (EntryReader spool = Spooler.openSpool(journal.folder(), spooled.driver())) {
                        for (long index = 0; index < spooled.items(); index++) {
                            sink.add(spool.require().value(String.class));
                        }
                    }
                });
            }
        }
        return Optional.empty();
    }

    /** The header that goes with {@link #savedItems}. */
    void carryHeaderTo(Path folder) throws IOException {
        for (JournalReader journal : journals) {
            if (journal.summary().spooled() != null) {
                HeaderLine.carryOver(journal.folder().path(), folder);
                return;
            }
        }
    }

    Optional<Entry> successOf(long index, String item) throws IOException {
        for (JournalReader journal : journals) {
            if (journal.summary().succeeded(index)) {
                Entry result = journal.result(index);
                if (Spooler.isResultOf(result, item)) {
                    return Optional.of(result);
                }
            }
        }
        return Optional.empty();
    }

    @Override
    public void close() throws IOException {
        for (JournalReader journal : journals) {
            journal.close();
        }
    }
}
