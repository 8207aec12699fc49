package pintail.jobdriver.stream;

import org.jspecify.annotations.Nullable;
import pintail.protocol.items.ItemOutput;

/**
 * What a stream worker said of one item. It failed if there is an {@code error}.
 *
 * @param unreadable whether the error is that of its whole line, for which another item may be to blame
 */
record ItemAnswer(@Nullable ItemOutput output, @Nullable String error, boolean unreadable) {
    ItemAnswer(@Nullable ItemOutput output, @Nullable String error) {
        this(output, error, false);
    }

    static ItemAnswer failure(String error) {
        return new ItemAnswer(null, error);
    }
}
