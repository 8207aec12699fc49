package pintail.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/**
 * The id of a share and of the process in it, written {@code 12.3}. Numbers start at 1 and are never reused within a
 * work.
 */
public record ShareId(WorkId work, int number) implements Comparable<ShareId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static ShareId parse(String text) {
        int dot = text.indexOf('.');
        return new ShareId(
                new WorkId(Long.parseLong(text.substring(0, dot))), Integer.parseInt(text.substring(dot + 1)));
    }

    @Override
    public int compareTo(ShareId other) {
        int byWork = work.compareTo(other.work);
        return byWork != 0 ? byWork : Integer.compare(number, other.number);
    }

    @JsonValue
    @Override
    public String toString() {
        return work + "." + number;
    }

    /** A record's own would give the shares of neighbouring works the same few values. */
    @Override
    public int hashCode() {
        return Long.hashCode(work.value() * 0x9E3779B97F4A7C15L) + number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ShareId share && number == share.number && work.equals(share.work);
    }
}
