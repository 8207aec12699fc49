package pintail.protocol.files;

import java.util.Locale;

/** One of an attached program's two streams of output. */
public enum OutputStreamName {
    STDOUT,
    STDERR;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
