package pintail.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * Finds the values in JSON that Pintail wrote, without decoding those that are only passed on. It is no validator: it
 * throws an {@code IllegalArgumentException} only where it cannot go on.
 */
public final class JsonScanner {
    private final byte[] json;
    private final int end;
    private int at;
    private int nameStart;
    private int nameEnd;

    public JsonScanner(byte[] json, int start, int end) {
        this.json = json;
        this.at = start;
        this.end = end;
    }

    /** The offset of the next byte to be read. */
    public int offset() {
        return at;
    }

    /** The first character of what comes next, past any blanks. */
    public char peek() {
        for (; at < end; at++) {
            if (json[at] > ' ') {
                return (char) json[at];
            }
        }
        throw malformed();
    }

    /** Steps over this character, such as the bracket that opens an object. */
    public void expect(char expected) {
        if (peek() != expected) {
            throw malformed();
        }
        at++;
    }

    /** Steps to the next element of an array. If there is none, it steps out of the array. */
    public boolean nextElement() {
        char next = peek();
        if (next == ']' || next == '}') {
            at++;
            return false;
        }
        if (next == ',') {
            at++;
            peek();
        }
        return true;
    }

    /** Steps to the value of an object's next field. If there is none, it steps out of the object. */
    public boolean nextField() {
        if (!nextElement()) {
            return false;
        }
        expect('"');
        nameStart = at;
        at = endOfString(at);
        nameEnd = at - 1;
        expect(':');
        peek();
        return true;
    }

    /** Whether the current field has this name, as it is written. */
    public boolean nameIs(byte[] name) {
        return name.length == nameEnd - nameStart && Arrays.equals(json, nameStart, nameEnd, name, 0, name.length);
    }

    public void skipValue() {
        char first = peek();
        if (first == '"') {
            at = endOfString(at + 1);
        } else if (first == '{' || first == '[') {
            at = endOfContainer(at + 1);
        } else {
            do {
                at++;
            } while (at < end && json[at] > ' ' && json[at] != ',' && json[at] != '}' && json[at] != ']');
        }
    }

    private int endOfContainer(int from) {
        byte[] bytes = json;
        int stop = end;
        int depth = 1;
        for (int next = from; next < stop; ) {
            byte found = bytes[next++];
            if (found == '"') {
                next = endOfString(next);
            } else if (found == '{' || found == '[') {
                depth++;
            } else if ((found == '}' || found == ']') && --depth == 0) {
                return next;
            }
        }
        throw malformed();
    }

    /** The offset behind the closing quote. */
    private int endOfString(int from) {
        byte[] bytes = json;
        int stop = end;
        for (int next = from; next < stop; ) {
            byte found = bytes[next++];
            if (found == '"') {
                return next;
            }
            if (found == '\\') {
                next++;
            }
        }
        throw malformed();
    }

    /** Reads a string value. */
    public String string() {
        expect('"');
        int start = at;
        at = endOfString(start);
        String written = new String(json, start, at - 1 - start, UTF_8);
        return written.indexOf('\\') < 0 ? written : unescaped(written);
    }

    private String unescaped(String written) {
        StringBuilder text = new StringBuilder(written.length());
        int from = 0;
        for (int escape = written.indexOf('\\'); escape >= 0; escape = written.indexOf('\\', from)) {
            char letter = written.charAt(escape + 1);
            text.append(written, from, escape);
            from = escape + (letter == 'u' ? 6 : 2);
            if (from > written.length()) {
                throw malformed();
            }
            text.append(
                    switch (letter) {
                        case 'u' -> (char) HexFormat.fromHexDigits(written, escape + 2, from);
                        case 'b' -> '\b';
                        case 'f' -> '\f';
                        case 'n' -> '\n';
                        case 'r' -> '\r';
                        case 't' -> '\t';
                        default -> letter;
                    });
        }
        return text.append(written, from, written.length()).toString();
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException("it is not the expected JSON at offset " + at);
    }
}
