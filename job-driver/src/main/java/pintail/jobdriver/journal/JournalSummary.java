package pintail.jobdriver.journal;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.items.Item;
import pintail.protocol.work.ItemCounts;

/** The counts and the state of each item in a journal, without the results themselves. */
public final class JournalSummary {
    /** A source that has been read to its end, into the spool of this driver. */
    public record Spooled(long items, int driver) {}

    private final BitSet settled = new BitSet();
    private final BitSet failed = new BitSet();
    private final BitSet carriedOver = new BitSet();
    private final Map<Long, Item.Tries> tries = new HashMap<>();
    private long done;
    private long carried;
    private long failures;
    private long retried;
    private long preempted;
    private @Nullable Spooled spooled;

    /** Returns whether the entry is a result. */
    boolean add(JournalEntry entry) {
        if (entry.kind() == JournalEntry.Kind.RETRIED) {
            tries.put(entry.number(), entry.value(Item.Tries.class));
        } else if (entry.kind() == JournalEntry.Kind.TOTAL) {
            spooled = new Spooled(entry.number(), entry.value(Integer.class));
        }
        return count(entry.kind(), entry.number());
    }

    /** All that needs no JSON. Returns whether the entry is a result. */
    boolean count(JournalEntry.Kind kind, long number) {
        switch (kind) {
            case DONE -> {
                dropResult((int) number);
                done++;
            }
            case CARRIED -> {
                dropResult((int) number);
                carried++;
                carriedOver.set((int) number);
            }
            case FAILED -> {
                dropResult((int) number);
                failures++;
                failed.set((int) number);
            }
            case RETRIED -> {
                retried++;
                return false;
            }
            case PREEMPTED -> {
                preempted++;
                return false;
            }
            case HEADER, TOTAL, ITEM, SETTLED, INDEX_BLOCK -> {
                return false;
            }
        }
        settled.set((int) number);
        if (!tries.isEmpty()) {
            tries.remove(number);
        }
        return true;
    }

    /**
     * A seal that is lost to damage exposes what a superseded driver appended. The later result is the accepted one.
     */
    private void dropResult(int index) {
        if (failed.get(index)) {
            failures--;
            failed.clear(index);
        } else if (carriedOver.get(index)) {
            carried--;
            carriedOver.clear(index);
        } else if (settled.get(index)) {
            done--;
        }
    }

    public boolean hasResult(long index) {
        return settled.get((int) index);
    }

    public boolean succeeded(long index) {
        return hasResult(index) && !failed.get((int) index);
    }

    /** The first index with a result from {@code from} on, or -1. */
    public int nextResult(long from, boolean failedOnly) {
        return (failedOnly ? failed : settled).nextSetBit((int) Math.min(Math.max(0, from), Integer.MAX_VALUE));
    }

    /** A copy of the indexes that are done or carried over. */
    public BitSet successes() {
        BitSet successes = (BitSet) settled.clone();
        successes.andNot(failed);
        return successes;
    }

    /** The first index that has succeeded from {@code from} on, or -1. */
    public int nextSuccess(long from) {
        int index = nextResult(from, false);
        while (index >= 0 && failed.get(index)) {
            index = settled.nextSetBit(failed.nextClearBit(index));
        }
        return index;
    }

    public Item.Tries triesOf(long index) {
        return tries.isEmpty() ? Item.Tries.NONE : tries.getOrDefault(index, Item.Tries.NONE);
    }

    /** Of the job's own runs, with no total. */
    public ItemCounts counts() {
        return new ItemCounts(null, done, failures, retried, preempted);
    }

    public long carried() {
        return carried;
    }

    public long results() {
        return done + carried + failures;
    }

    public @Nullable Spooled spooled() {
        return spooled;
    }
}
