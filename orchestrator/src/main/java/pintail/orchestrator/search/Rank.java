package pintail.orchestrator.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;
import pintail.protocol.WorkId;

/** The sort key of a search's match: a number or the bytes of a text, and then its id. */
public final class Rank {
    static final Comparator<Rank> ASCENDING = (one, other) -> {
        int order = one.number == other.number
                ? Arrays.compareUnsigned(one.text, other.text)
                : Long.compare(one.number, other.number);
        return order != 0 ? order : one.id.compareTo(other.id);
    };

    private static final byte[] NO_TEXT = {};

    private final long number;
    private final byte[] text;
    private final WorkId id;

    private Rank(long number, byte[] text, WorkId id) {
        this.number = number;
        this.text = text;
        this.id = id;
    }

    public static Rank of(long number, WorkId id) {
        return new Rank(number, NO_TEXT, id);
    }

    public static Rank of(byte[] text, WorkId id) {
        return new Rank(0, text, id);
    }

    static Rank of(String text, WorkId id) {
        return of(text.getBytes(UTF_8), id);
    }

    public WorkId id() {
        return id;
    }
}
