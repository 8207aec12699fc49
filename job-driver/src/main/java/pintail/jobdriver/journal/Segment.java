package pintail.jobdriver.journal;

import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One file of a journal.
 *
 * @param job the job whose driver wrote it
 * @param driver that driver; 0 if the file is {@link #linked}
 * @param sealedLength null for a segment that is read to its end
 */
record Segment(Path file, UUID job, int driver, @Nullable Long sealedLength) {
    static final String SUFFIX = ".journal";

    /** Whether a retry took the file over from an earlier job, in which case only its successes count. */
    boolean linked() {
        return driver == 0;
    }

    Path index() {
        return indexOf(file);
    }

    static Path indexOf(Path segment) {
        String name = String.valueOf(segment.getFileName());
        return segment.resolveSibling(name.substring(0, name.length() - SUFFIX.length()) + ".index");
    }
}
