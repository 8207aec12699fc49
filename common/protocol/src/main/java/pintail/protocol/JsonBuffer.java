package pintail.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * A growing array of UTF-8 into which JSON is written by hand. It is for what is written once for each item, where the
 * mapper would cost more than the item does.
 */
public final class JsonBuffer {
    private static final String HEX = "0123456789ABCDEF";
    private static final String SHORT_ESCAPED = "\"\\\b\f\n\r\t";
    private static final String SHORT_ESCAPES = "\"\\bfnrt";

    private byte[] bytes;
    private int size;

    public JsonBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** The character must be ASCII. */
    public JsonBuffer raw(char ascii) {
        reserve(1);
        bytes[size++] = (byte) ascii;
        return this;
    }

    public JsonBuffer raw(byte[] utf8) {
        return raw(utf8, 0, utf8.length);
    }

    public JsonBuffer raw(byte[] utf8, int start, int end) {
        reserve(end - start);
        System.arraycopy(utf8, start, bytes, size, end - start);
        size += end - start;
        return this;
    }

    public JsonBuffer number(long value) {
        if (value < 0 || value > Integer.MAX_VALUE) {
            return raw(Long.toString(value).getBytes(UTF_8));
        }
        int digits = 1;
        for (long limit = 10; value >= limit; limit *= 10) {
            digits++;
        }
        reserve(digits);
        size += digits;
        for (int at = size - 1, rest = (int) value; digits > 0; digits--) {
            // This divides by ten, which the quick compiler would do with a slow instruction.
            int tens = (int) ((rest * 0xCCCCCCCDL) >>> 35);
            bytes[at--] = (byte) ('0' + rest - 10 * tens);
            rest = tens;
        }
        return this;
    }

    /** Writes the text in quotes. Half of a surrogate pair is escaped, since UTF-8 cannot hold it. */
    public JsonBuffer string(String text) {
        raw('"');
        for (int at = copyPlain(text, 0); at < text.length(); at = copyPlain(text, at)) {
            int point = text.codePointAt(at);
            special(point);
            at += Character.charCount(point);
        }
        return raw('"');
    }

    /** Copies the ASCII that needs no escape, and returns where it ends. */
    private int copyPlain(String text, int from) {
        int length = text.length();
        reserve(length - from);
        byte[] target = bytes;
        int end = size;
        int at = from;
        for (; at < length; at++) {
            char next = text.charAt(at);
            if (next < ' ' || next >= 0x80 || next == '"' || next == '\\') {
                break;
            }
            target[end++] = (byte) next;
        }
        size = end;
        return at;
    }

    private void special(int point) {
        int known = point < 0x80 ? SHORT_ESCAPED.indexOf(point) : -1;
        if (known >= 0) {
            raw('\\').raw(SHORT_ESCAPES.charAt(known));
        } else if (point < ' ' || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
            raw('\\').raw('u');
            for (int shift = 12; shift >= 0; shift -= 4) {
                raw(HEX.charAt((point >> shift) & 0xF));
            }
        } else {
            int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
            reserve(following + 1);
            bytes[size++] = (byte) ((0xFF80 >> following) | (point >> (6 * following)));
            for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
                bytes[size++] = (byte) (0x80 | ((point >> shift) & 0x3F));
            }
        }
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            grow(more);
        }
    }

    private void grow(int more) {
        bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + bytes.length / 2));
    }

    public int size() {
        return size;
    }

    /** The array itself, of which the first {@link #size} bytes are in use. The next write may replace it. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    /** Empties the buffer, and gives up an array that has grown past {@code maxCapacity}. */
    public void clear(int maxCapacity) {
        size = 0;
        if (bytes.length > maxCapacity) {
            bytes = new byte[maxCapacity];
        }
    }
}
