package pintail.protocol.files;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** New bytes of a work's logs, in the order of their file names. With {@code more}, ask again at once. */
public record LogPage(List<Chunk> chunks, boolean more) {
    /** Ends the name of the file that holds an attached program's stderr. */
    public static final String STDERR_SUFFIX = ".err.log";

    public LogPage {
        requireNonNull(chunks, "chunks is missing");
    }

    /**
     * The output from {@code start} to {@code end}, which is the offset to ask for next. Where the log has dropped that
     * part, the bytes are a line that says so.
     */
    public record Chunk(String file, String base64, long start, long end) {}
}
