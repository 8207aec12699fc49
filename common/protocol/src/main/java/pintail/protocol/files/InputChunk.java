package pintail.protocol.files;

/**
 * Bytes for the stdin of an attached program. The offset makes it safe to repeat.
 *
 * @param base64 the bytes that start at {@code offset}
 * @param last whether the input ends after these bytes
 */
public record InputChunk(long offset, String base64, boolean last) {
    /** The most bytes that one request may carry. */
    public static final int MAX_BYTES = 1 << 20;

    /** A node has room for this much of each program's input, however much waits for others. */
    public static final int MIN_ROOM_BYTES = 16 << 10;

    /**
     * How much input the program's node has taken so far: less than was sent, while the program is slow to read.
     *
     * @param closed whether it will take no more
     */
    public record Taken(long offset, boolean closed) {}
}
