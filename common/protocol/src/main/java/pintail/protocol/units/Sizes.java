package pintail.protocol.units;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;

/**
 * Parses and formats sizes in bytes, written {@code 512M}, {@code 512MB}, {@code 512Mi} or {@code 1.5g}: all powers of
 * 1024.
 */
public final class Sizes {
    public static final long KIB = 1L << 10;
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;
    /** Small enough that a whole cluster's sum fits in a long. */
    public static final long MAX_BYTES = 1L << 52;

    private static final String UNITS = "BKMGTP";
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,20}(?:\\.\\d{1,20})?|\\.\\d{1,20}) *(?:(B)|([KMGTP])I?B?)?");

    private Sizes() {}

    /** Refuses a bare number. */
    public static long parse(String text) {
        return parse(text, 0);
    }

    /** A bare number counts {@code bareUnit}s of bytes; 0 refuses it. */
    public static long parse(String text, long bareUnit) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw Refusal.invalid("'" + text + "' is not a size: write it like 512M or 1.5G");
        }
        String letter = size.group(2) != null ? size.group(2) : size.group(3);
        if (letter == null && bareUnit == 0) {
            throw Refusal.invalid("'" + text + "' needs a unit, like " + size.group(1) + "M or " + size.group(1) + "G");
        }
        long unit = letter == null ? bareUnit : 1L << (10 * UNITS.indexOf(letter));
        BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(unit));
        if (bytes.compareTo(BigDecimal.valueOf(MAX_BYTES)) > 0) {
            throw Refusal.invalid("'" + text + "' is over the largest size, " + format(MAX_BYTES));
        }
        return bytes.setScale(0, RoundingMode.CEILING).longValueExact();
    }

    /** As text that {@link #parse} reads back as the same number. */
    public static String formatExactly(long bytes) {
        int power = bytes <= 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, UNITS.length() - 1);
        String brief = format(bytes);
        boolean exact = bytes >= 0 && bytes <= MAX_BYTES && parse(brief) == bytes;
        return exact ? brief : (bytes >> (10 * power)) + "" + UNITS.charAt(power);
    }

    /** In the largest unit that it reaches, to at most two decimals. */
    public static String format(long bytes) {
        int power = bytes <= 0 ? 0 : Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, UNITS.length() - 1);
        BigDecimal amount =
                BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(1L << (10 * power)), 2, RoundingMode.HALF_UP);
        return amount.stripTrailingZeros().toPlainString() + UNITS.charAt(power);
    }
}
