package pintail.transport;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pintail.protocol.units.Sizes;

/**
 * A queue whose senders take turns of equal bytes, so that a backlog of one delays the others by one turn at most. Each
 * sender's entries stay in order. It is for one thread at a time.
 */
public final class FairQueue<T> {
    private static final long TURN_BYTES = 64 * Sizes.KIB;

    private final MemoryBudget budget;

    /** The sender whose turn it is comes first. */
    private final Map<Object, Deque<Entry<T>>> bySender = new LinkedHashMap<>();

    private int size;

    private record Entry<T>(T value, long bytes) {}

    public FairQueue(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Drops the value if its sender is over the budget. */
    public void offer(Object sender, T value, long bytes) {
        if (budget.tryTake(sender, bytes)) {
            append(sender, new Entry<>(value, bytes));
        }
    }

    /** For a small value that must not be dropped, and whose number is bounded in some other way. */
    public void add(Object sender, T value) {
        append(sender, new Entry<>(value, 0));
    }

    private void append(Object sender, Entry<T> entry) {
        bySender.computeIfAbsent(sender, same -> new ArrayDeque<>()).add(entry);
        size++;
    }

    /** Removes whole turns, until they come to {@code bytes} or none is left. */
    public List<T> take(long bytes) {
        List<T> taken = new ArrayList<>();
        for (long total = 0; total < bytes && size > 0; ) {
            Object sender = bySender.keySet().iterator().next();
            Deque<Entry<T>> entries = requireNonNull(bySender.remove(sender));
            long turn = 0;
            for (; turn < TURN_BYTES && !entries.isEmpty(); size--) {
                turn += entries.element().bytes;
                taken.add(entries.remove().value);
            }
            if (!entries.isEmpty()) {
                bySender.put(sender, entries);
            }
            budget.release(sender, turn);
            total += turn;
        }
        return taken;
    }

    public int size() {
        return size;
    }

    public void clear() {
        var unused = take(Long.MAX_VALUE);
    }
}
