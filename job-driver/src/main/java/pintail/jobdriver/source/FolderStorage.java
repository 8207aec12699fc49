package pintail.jobdriver.source;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.driver.Storage;
import pintail.jobdriver.journal.Entry;
import pintail.jobdriver.journal.Journal;
import pintail.jobdriver.journal.JournalReader;
import pintail.jobdriver.journal.Summary;
import pintail.protocol.items.Item;
import pintail.protocol.work.ItemResult;

/** A driver's storage in the job's log folder: the journal, and the spool that a {@link Spooler} fills. */
public final class FolderStorage implements Storage {
    private static final long VERIFY_NANOS = Duration.ofSeconds(1).toNanos();

    private final Journal journal;
    private final Consumer<ItemResult> onFailure;
    private final Summary past;
    private final Set<Long> claimed = new HashSet<>();
    private @Nullable SpoolReader spool;
    private long nextIndex;
    private long verifiedAt = System.nanoTime();
    private boolean anyAccepted;

    public FolderStorage(Journal journal, Consumer<ItemResult> onFailure) {
        this.onFailure = onFailure;
        this.journal = journal;
        past = journal.past().summary();
    }

    /** Call it before the spooler starts, which reads the same journal. */
    public Past past() throws IOException {
        int failure = past.nextResult(0, true);
        try (JournalReader earlier = journal.past()) {
            return new Past(
                    earlier.newestDriver() > 0,
                    past.counts(),
                    failure < 0 ? null : earlier.result(failure).value(ItemResult.class));
        }
    }

    @Override
    public Item nextItem() throws IOException {
        if (spool == null) {
            Summary.Spooled spooled = past.spooled();
            spool = new SpoolReader(
                    journal.folder(),
                    spooled != null ? spooled.driver() : journal.header().driver());
        }
        while (true) {
            long index = nextIndex++;
            if (past.hasResult(index) || claimed.remove(index)) {
                continue;
            }
            Entry entry = spool.item(index);
            if (entry == null) {
                throw spool.damage();
            }
            // In an earlier driver's spool, an item may be marked as settled by a result that has been lost since.
            if (entry.kind() == Entry.Kind.ITEM || past.spooled() != null) {
                return new Item(index, entry.value(String.class), past.triesOf(index));
            }
        }
    }

    /** Never while the source is being read again, since the index may then stand for another item. */
    @Override
    public boolean claim(long index) {
        return past.spooled() != null && index >= nextIndex && !past.hasResult(index) && claimed.add(index);
    }

    @Override
    public void accept(ItemResult result) throws IOException {
        Entry.Kind kind = result.status() == ItemResult.Status.DONE ? Entry.Kind.DONE : Entry.Kind.FAILED;
        journal.segment().append(Entry.of(kind, result.index(), result));
        anyAccepted = true;
        if (kind == Entry.Kind.FAILED) {
            onFailure.accept(result);
        }
    }

    @Override
    public void noteRetry(Item item) throws IOException {
        journal.segment().append(Entry.of(Entry.Kind.RETRIED, item.index(), item.tries()));
    }

    @Override
    public void notePreemption(Item item) throws IOException {
        journal.segment().append(Entry.of(Entry.Kind.PREEMPTED, item.index(), item.tries()));
    }

    @Override
    public void sync() throws IOException {
        journal.segment().sync();
        if (anyAccepted || System.nanoTime() - verifiedAt > VERIFY_NANOS) {
            journal.verify();
            anyAccepted = false;
            verifiedAt = System.nanoTime();
        }
    }
}
