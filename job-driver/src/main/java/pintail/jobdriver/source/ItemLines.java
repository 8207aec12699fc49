package pintail.jobdriver.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import pintail.jobdriver.text.LineReader;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;
import pintail.protocol.units.Sizes;

/** One item for each line that is not empty. */
final class ItemLines {
    /** Well within what the kernel allows for one argument or variable. */
    static final int LONGEST_ITEM = 64 << 10;

    /** A byte-order mark and a carriage return. */
    private static final int TRIMMINGS = 4;

    private ItemLines() {}

    static void read(InputStream input, String name, Source.Sink sink) throws IOException {
        LineReader lines = new LineReader(input, LONGEST_ITEM + TRIMMINGS);
        long number = 0;
        for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
            number++;
            if (line.ending() == LineReader.Ending.LIMIT) {
                throw tooLong(number, name);
            }
            String item;
            try {
                item = number == 1 ? Texts.withoutByteOrderMark(line.text()) : line.text();
            } catch (CharacterCodingException malformed) {
                throw Refusal.invalid("line " + number + " of " + name + " is not UTF-8");
            }
            item = item.endsWith("\r") ? item.substring(0, item.length() - 1) : item;
            if (item.indexOf('\0') >= 0) {
                throw Refusal.invalid("line " + number + " of " + name + " has a NUL byte");
            }
            if (item.indexOf('\r') >= 0) {
                throw Refusal.invalid("line " + number + " of " + name
                        + " has a carriage return inside it: save it with LF or CRLF line ends");
            }
            if (line.bytes().length > LONGEST_ITEM && item.getBytes(UTF_8).length > LONGEST_ITEM) {
                throw tooLong(number, name);
            }
            if (!item.isEmpty()) {
                sink.add(item);
            }
        }
    }

    private static Refusal tooLong(long number, String name) {
        return Refusal.invalid("line " + number + " of " + name + " is over " + Sizes.format(LONGEST_ITEM)
                + ", the limit for an item");
    }
}
