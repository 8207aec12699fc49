package pintail.protocol.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** A line of a classes, users or node file that is not empty, without its comment and the blanks around it. */
public record ConfigLine(String file, int number, String text) {
    private static final Pattern COMMENT = Pattern.compile("(^|[\\s;{}])#.*", Pattern.DOTALL);

    /** Pasting from a web page brings no-break spaces, and joining files puts a byte-order mark before any line. */
    private static final Pattern BLANK = Pattern.compile("[\\h\\uFEFF]");

    /** Refuses what decoding has garbled, unless it is in a comment. */
    public static List<ConfigLine> allOf(String file, String content) {
        List<ConfigLine> lines = new ArrayList<>();
        int number = 0;
        for (String written : BLANK.matcher(content).replaceAll(" ").lines().toList()) {
            ConfigLine line = new ConfigLine(
                    file, ++number, COMMENT.matcher(written).replaceFirst("$1").strip());
            if (line.text.contains("\uFFFD") || line.text.contains("\0")) {
                throw line.error("this is not UTF-8 text: save the file in that encoding");
            }
            if (!line.text.isEmpty()) {
                lines.add(line);
            }
        }
        return List.copyOf(lines);
    }

    public String place() {
        return file + " line " + number;
    }

    public Refusal error(String what) {
        return Refusal.invalid(Texts.oneLine(place() + ": " + what));
    }

    /** Blames this line for whatever {@code reading} refuses. */
    public <T> T blame(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Refusal refusal) {
            throw error(refusal.getMessage());
        }
    }
}
