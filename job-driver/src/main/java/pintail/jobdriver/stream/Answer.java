package pintail.jobdriver.stream;

import org.jspecify.annotations.Nullable;
import pintail.protocol.items.Output;

/** What a stream worker said of one item. It failed if there is an {@code error}. */
record Answer(@Nullable Output output, @Nullable String error) {
    static Answer failure(String error) {
        return new Answer(null, error);
    }
}
