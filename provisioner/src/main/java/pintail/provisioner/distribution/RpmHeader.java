package pintail.provisioner.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** RPM's table of tagged values: a preamble, an index, and the values that the index points to. */
final class RpmHeader {
    static final class Malformed extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private static final int MAGIC = 0x8eade801;
    private static final int ROW_BYTES = 16;
    private static final int MAX_ENTRIES = 0xffff;
    private static final int MAX_VALUE_BYTES = 0x0fffffff;
    private static final int INT32 = 4;
    private static final int INT64 = 5;

    private record Entry(int type, int start) {}

    private final byte[] preamble;
    private final byte[] body;
    private final Map<Integer, Entry> entries = new HashMap<>();

    private RpmHeader(byte[] preamble, byte[] body, int count) throws Malformed {
        this.preamble = preamble;
        this.body = body;
        ByteBuffer index = ByteBuffer.wrap(body);
        int values = count * ROW_BYTES;
        for (int row = 0; row < values; row += ROW_BYTES) {
            int offset = index.getInt(row + 8);
            require(offset >= 0 && offset <= body.length - values);
            entries.put(index.getInt(row), new Entry(index.getInt(row + 4), values + offset));
        }
    }

    static RpmHeader read(DataInputStream in) throws IOException, Malformed {
        byte[] preamble = new byte[ROW_BYTES];
        in.readFully(preamble);
        ByteBuffer fields = ByteBuffer.wrap(preamble);
        int count = fields.getInt(8);
        int valueBytes = fields.getInt(12);
        require(fields.getInt(0) == MAGIC
                && count >= 0
                && count <= MAX_ENTRIES
                && valueBytes >= 0
                && valueBytes <= MAX_VALUE_BYTES);
        int length = count * ROW_BYTES + valueBytes;
        byte[] body = in.readNBytes(length);
        if (body.length < length) {
            throw new EOFException();
        }
        return new RpmHeader(preamble, body, count);
    }

    int length() {
        return preamble.length + body.length;
    }

    String sha256() {
        return Sha256.of(preamble, body);
    }

    /** The tag's first string, or an empty one. */
    String text(int tag) throws Malformed {
        Entry entry = entries.get(tag);
        if (entry == null) {
            return "";
        }
        int end = entry.start();
        while (end < body.length && body[end] != 0) {
            end++;
        }
        require(end < body.length);
        return new String(body, entry.start(), end - entry.start(), UTF_8);
    }

    /** The tag's first number, or 0. */
    long number(int tag) throws Malformed {
        Entry entry = entries.get(tag);
        if (entry == null) {
            return 0;
        }
        ByteBuffer value = ByteBuffer.wrap(body).position(entry.start());
        if (entry.type() == INT64 && value.remaining() >= Long.BYTES) {
            return value.getLong();
        }
        require(entry.type() == INT32 && value.remaining() >= Integer.BYTES);
        return Integer.toUnsignedLong(value.getInt());
    }

    private static void require(boolean holds) throws Malformed {
        if (!holds) {
            throw new Malformed();
        }
    }
}
