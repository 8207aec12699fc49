package pintail.jobdriver.sequence;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import pintail.protocol.items.Slice;
import pintail.protocol.units.Sizes;

/**
 * The sending end of a sequence. It keeps entries until they are acknowledged, and repeats them only when the receiver
 * reports a gap, so that a reader who is away does not come back to a queue full of copies.
 */
public final class Outbox<T> {
    private static final long SLICE_WEIGHT = 512 * Sizes.KIB;

    /** Every message already on its way reports the same gap. */
    private static final long REPEAT_PAUSE_MILLIS = 200;

    private final ToLongFunction<T> scale;
    private final Deque<T> sent = new ArrayDeque<>();
    private final Deque<T> unsent = new ArrayDeque<>();
    private long acknowledged;
    private long weight;
    private long mayRepeatAt = Long.MIN_VALUE;

    /** {@code scale} gives an entry's rough size in bytes. */
    public Outbox(ToLongFunction<T> scale) {
        this.scale = scale;
    }

    public void add(T entry) {
        unsent.add(entry);
        weight += scale.applyAsLong(entry);
    }

    public void acknowledge(Slice.Receipt receipt, long now) {
        // After a step back, a receipt may cover entries that wait to be repeated.
        for (; acknowledged < receipt.taken() && !isEmpty(); acknowledged++) {
            weight -= scale.applyAsLong(sent.isEmpty() ? unsent.remove() : sent.remove());
        }
        if (receipt.gap() && receipt.taken() == acknowledged && now >= mayRepeatAt) {
            mayRepeatAt = now + REPEAT_PAUSE_MILLIS;
            while (!sent.isEmpty()) {
                unsent.addFirst(sent.removeLast());
            }
        }
    }

    /** As much as suits one message, perhaps nothing. */
    public Slice<T> nextSlice() {
        long first = acknowledged + sent.size();
        List<T> entries = new ArrayList<>();
        for (long size = 0; size < SLICE_WEIGHT && !unsent.isEmpty(); ) {
            T entry = unsent.remove();
            size += scale.applyAsLong(entry);
            entries.add(entry);
        }
        sent.addAll(entries);
        return new Slice<>(first, entries);
    }

    public Stream<T> unacknowledged() {
        return Stream.concat(sent.stream(), unsent.stream());
    }

    public boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    public boolean isEmpty() {
        return sent.isEmpty() && unsent.isEmpty();
    }

    /** Of all that is unacknowledged. */
    public long weight() {
        return weight;
    }
}
