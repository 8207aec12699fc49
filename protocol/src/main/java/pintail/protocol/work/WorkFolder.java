package pintail.protocol.work;

import java.util.UUID;

/**
 * The log folder of one work: the first of {@code PARENT/ID}, {@code PARENT/ID.2}, {@code PARENT/ID.3}... that was
 * free when its first process started. The file {@link #MARKER} in it holds the work's UUID and a line end.
 */
public record WorkFolder(String path, UUID work) {
    public static final String MARKER = ".ducc-work";
}
