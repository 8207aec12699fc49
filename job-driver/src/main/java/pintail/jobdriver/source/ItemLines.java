package pintail.jobdriver.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.Columns;
import pintail.jobdriver.text.LineReader;
import pintail.protocol.items.ItemLimits;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/**
 * Reads one item from each line of an input that is not empty.
 *
 * @param name what messages call the input
 * @param tidy whether trailing blanks are dropped, and lines with nothing but blanks and empty columns are skipped
 */
record ItemLines(String name, boolean tidy, @Nullable Columns columns) {
    private static final String CARRIAGE_RETURN = "has a carriage return inside it: save it with LF or CRLF line ends";

    /** Of a table that the job's program splits by itself, and which must keep its empty last columns too. */
    private static final Columns TABS = new Columns("\t", false);

    void read(InputStream input, Source.Sink sink) throws IOException {
        LineReader lines = new LineReader(input, ItemLimits.MAX_LINE_LENGTH);
        long number = 0;
        Columns known = columns;
        for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
            String text = textOf(line, ++number);
            if (tidy && known == null && text.strip().contains(TABS.separator())) {
                known = TABS;
            }
            String item = tidy ? tidied(text, known, number) : text;
            if (line.bytes().length > ItemLimits.MAX_ITEM_BYTES
                    && item.getBytes(UTF_8).length > ItemLimits.MAX_ITEM_BYTES) {
                throw bad(number, ItemLimits.TOO_LONG);
            }
            if (!item.isEmpty()) {
                sink.add(item);
            }
        }
    }

    private String textOf(LineReader.Line line, long number) {
        if (line.ending() == LineReader.Ending.LIMIT) {
            // A file whose lines end in carriage returns is one long line.
            boolean manyLines = new String(line.bytes(), 0, ItemLimits.MAX_ITEM_BYTES, ISO_8859_1).contains("\r");
            throw bad(number, manyLines ? CARRIAGE_RETURN : ItemLimits.TOO_LONG);
        }
        String text;
        try {
            // Files that were joined have a byte-order mark each.
            text = number == 1 || tidy ? Texts.withoutByteOrderMark(line.text()) : line.text();
        } catch (CharacterCodingException malformed) {
            throw bad(number, "is not UTF-8: save it in that encoding");
        }
        text = text.endsWith("\r") ? text.substring(0, text.length() - 1) : text;
        if (text.indexOf('\0') >= 0) {
            throw bad(number, "has a NUL byte: items are lines of UTF-8, not UTF-16 or binary data");
        }
        if (text.indexOf('\r') >= 0) {
            throw bad(number, CARRIAGE_RETURN);
        }
        return text;
    }

    private String tidied(String line, @Nullable Columns table, long number) {
        int end = line.length();
        while (end > 0 && (line.charAt(end - 1) == ' ' || line.charAt(end - 1) == '\t')) {
            end--;
        }
        if (table == null || end == 0) {
            return line.substring(0, end);
        }
        // A separator among the blanks stays, and with it an empty last column.
        int last = line.lastIndexOf(table.separator());
        String row = line.substring(
                0, last < 0 ? end : Math.max(end, last + table.separator().length()));
        // Excel's way of naming a file's separator.
        if (number == 1 && row.equals("sep=" + table.separator())) {
            return "";
        }
        try {
            return table.split(row).stream().allMatch(String::isBlank) ? "" : row;
        } catch (Refusal misquoted) {
            throw bad(number, "cannot be split, since its " + misquoted.getMessage());
        }
    }

    private Refusal bad(long number, String how) {
        return Refusal.invalid("line " + number + " of " + name + " " + how);
    }
}
