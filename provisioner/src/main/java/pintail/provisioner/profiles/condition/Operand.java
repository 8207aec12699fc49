package pintail.provisioner.profiles.condition;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value in a condition. They compare as in Python 2: None, then numbers, then strings; true is 1 and false is 0. */
record Operand(@Nullable BigDecimal number, @Nullable String string) implements Comparable<Operand> {
    static final Operand NONE = new Operand(null, null);
    static final String NUMBER = "[-+]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40})(?:[eE][-+]?\\d{1,3})?";
    private static final Pattern IS_NUMBER = Pattern.compile(NUMBER);
    private static final Comparator<Operand> ORDER = Comparator.comparing(
                    Operand::string, Comparator.nullsFirst(Comparator.<String>naturalOrder()))
            .thenComparing(Operand::number, Comparator.nullsFirst(Comparator.<BigDecimal>naturalOrder()));

    static Operand of(boolean truth) {
        return new Operand(truth ? BigDecimal.ONE : BigDecimal.ZERO, null);
    }

    static Operand coerced(@Nullable String value) {
        if (value == null) {
            return NONE;
        }
        String word = value.strip().toLowerCase(Locale.ROOT);
        return switch (word) {
            case "on", "true", "yes", "y" -> of(true);
            case "off", "false", "no", "n" -> of(false);
            default ->
                IS_NUMBER.matcher(word).matches() ? new Operand(new BigDecimal(word), null) : new Operand(null, value);
        };
    }

    boolean isTrue() {
        return number != null ? number.signum() != 0 : string != null && !string.isEmpty();
    }

    @Override
    public int compareTo(Operand other) {
        return ORDER.compare(this, other);
    }
}
