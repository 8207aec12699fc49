package pintail.protocol.work;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/**
 * A condition on a node's attribute: {@code rack=a|b}, {@code arch!=arm*}, {@code cuda>=12}, or a bare {@code ssd} for
 * one that must be there. A node's name is its attribute {@code hostname}.
 */
public record Constraint(String attribute, String operator, String value) {
    public static final String HOSTNAME = "hostname";

    private static final Pattern FORM = Pattern.compile("(" + Texts.NAME + ") *(?:(!=|>=|<=|==?|>|<) *(\\S.*))?");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Constraint parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw Refusal.invalid("'" + text + "' is not a constraint: write it like rack=a|b, arch!=arm* or cuda>=12");
        }
        if (form.group(2) == null) {
            return new Constraint(form.group(1), "=", "*");
        }
        Constraint constraint = new Constraint(form.group(1), form.group(2).replace("==", "="), form.group(3));
        if (constraint.compares() && !NUMBER.matcher(constraint.value).matches()) {
            throw Refusal.invalid("'" + text + "' compares with something that is not a number");
        }
        return constraint;
    }

    private boolean compares() {
        return operator.startsWith("<") || operator.startsWith(">");
    }

    /** {@code actual} is null if the node lacks the attribute. */
    public boolean admits(@Nullable String actual) {
        if (!compares()) {
            boolean listed = actual != null
                    && Arrays.stream(value.split("\\|", -1)).anyMatch(choice -> matches(choice.strip(), actual));
            return listed == operator.equals("=");
        }
        if (actual == null || !NUMBER.matcher(actual).matches()) {
            return false;
        }
        int order = new BigDecimal(actual).compareTo(new BigDecimal(value));
        return order == 0 ? operator.endsWith("=") : (order > 0) == operator.startsWith(">");
    }

    /** Not a regular expression, since a user's could hold the scheduler up. */
    private static boolean matches(String pattern, String actual) {
        String[] pieces = pattern.split("\\*", -1);
        if (pieces.length == 1 || !actual.startsWith(pieces[0])) {
            return pattern.equals(actual);
        }
        int matched = pieces[0].length();
        for (int piece = 1; piece < pieces.length - 1; piece++) {
            int at = actual.indexOf(pieces[piece], matched);
            if (at < 0) {
                return false;
            }
            matched = at + pieces[piece].length();
        }
        return actual.substring(matched).endsWith(pieces[pieces.length - 1]);
    }

    @JsonValue
    @Override
    public String toString() {
        return attribute + operator + value;
    }
}
