package pintail.protocol.files;

/**
 * The next bytes of an attached program's stdout or stderr.
 *
 * @param ended whether the reader has had the whole stream; there are no bytes then
 */
@SuppressWarnings("ArrayRecordComponent")
public record OutputChunk(byte[] bytes, boolean ended) {
    public static final int MAX_BYTES = 2 << 20;

    public static final OutputChunk NONE_YET = new OutputChunk(new byte[0], false);
    public static final OutputChunk END = new OutputChunk(new byte[0], true);
}
