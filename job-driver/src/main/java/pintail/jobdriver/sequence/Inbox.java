package pintail.jobdriver.sequence;

import java.util.List;
import pintail.protocol.items.Slice;

/** The receiving end of a sequence, whose slices may be lost, repeated or out of order. */
public final class Inbox {
    private long taken;
    private long known;

    /** The entries of this slice that are next in order. */
    public <T> List<T> take(Slice<T> slice) {
        List<T> entries = slice.entries();
        long end = slice.first() + entries.size();
        known = Math.max(known, end);
        if (slice.first() > taken || end <= taken) {
            return List.of();
        }
        List<T> fresh = entries.subList((int) (taken - slice.first()), entries.size());
        taken = end;
        return fresh;
    }

    public Slice.Receipt receipt() {
        return new Slice.Receipt(taken, known > taken);
    }
}
