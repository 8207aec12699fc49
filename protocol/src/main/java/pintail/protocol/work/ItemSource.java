package pintail.protocol.work;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.Refusal;

/** Where a job's items come from. Relative paths start at the job's working folder. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface ItemSource {
    /** Both ends are included. */
    @JsonTypeName("range")
    record Range(long first, long last) implements ItemSource {
        private static final Pattern RANGE = Pattern.compile("(-?\\d{1,18}) *- *(-?\\d{1,18})");

        public static Range parse(String text) {
            Matcher range = RANGE.matcher(text.strip());
            if (!range.matches()) {
                throw Refusal.invalid("'" + text + "' is not a range: write it like 1-100");
            }
            Range parsed = new Range(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)));
            if (parsed.first > parsed.last) {
                throw Refusal.invalid("the range " + text + " has no items: it ends before it starts");
            }
            return parsed;
        }
    }

    /**
     * A file's lines.
     *
     * @param temporary whether the file is a copy of the submitter's stdin, to delete once its items are saved
     * @param tidy whether trailing blanks are dropped and columns may be quoted; a job stored without it has exact lines
     */
    @JsonTypeName("lines")
    record Lines(String path, boolean temporary, boolean tidy) implements ItemSource {}

    @JsonTypeName("glob")
    record Glob(String pattern) implements ItemSource {}

    @JsonTypeName("generator")
    record Generator(String shellText) implements ItemSource {}

    /** The collection reader of a {@link Delivery.Uima}. */
    @JsonTypeName("reader")
    record Reader() implements ItemSource {}
}
