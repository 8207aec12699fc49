package pintail.protocol.state;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;

/** A line of a classes, users or node file that says something: no comment, and no blanks around it. */
public record Line(String file, int number, String text) {
    private static final Pattern COMMENT = Pattern.compile("(^|[\\s;{}])#.*");

    public static List<Line> allOf(String file, String content) {
        List<String> texts = Texts.withoutByteOrderMark(content).lines().toList();
        return IntStream.range(0, texts.size())
                .mapToObj(index -> new Line(
                        file,
                        index + 1,
                        COMMENT.matcher(texts.get(index)).replaceFirst("$1").strip()))
                .filter(line -> !line.text.isEmpty())
                .toList();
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
