package pintail.jobdriver.command;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code {}}, {@code {.}}, {@code {/}} or {@code {/.}}, each perhaps with a column's number first.
 *
 * @param column from 1; 0 is the whole item
 */
record Placeholder(int column, boolean withoutFolder, boolean withoutExtension) {
    static final Placeholder ITEM = new Placeholder(0, false, false);

    private static final Pattern PLAIN = Pattern.compile("\\{()(/?)(\\.?)}");

    /** After a dollar sign, a number in braces is a shell's parameter. */
    private static final Pattern WITH_COLUMNS = Pattern.compile("\\{((?<!\\$\\{)[1-9]\\d{0,5}|)(/?)(\\.?)}");

    static Matcher finder(String text, boolean columns) {
        return (columns ? WITH_COLUMNS : PLAIN).matcher(text).useTransparentBounds(true);
    }

    static Placeholder of(Matcher found) {
        return new Placeholder(
                found.group(1).isEmpty() ? 0 : Integer.parseInt(found.group(1)),
                !found.group(2).isEmpty(),
                !found.group(3).isEmpty());
    }

    /** Refuses an item that has too few columns. */
    String valueIn(Fields item) {
        String value = column == 0 ? item.text() : item.column(column);
        int name = value.lastIndexOf('/') + 1;
        int dot = value.lastIndexOf('.');
        return value.substring(withoutFolder ? name : 0, withoutExtension && dot >= name ? dot : value.length());
    }
}
