package pintail.protocol.units;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;

/** Parses and formats CPUs, which are counted in thousandths and written {@code 2}, {@code 0.5} or {@code 500m}. */
public final class Cpus {
    public static final long ONE = 1000;

    private static final Pattern CPUS = Pattern.compile("(\\d{1,9})m|(\\d{1,7}(?:\\.\\d{1,3}0*)?|\\.\\d{1,3})");

    private Cpus() {}

    public static long parse(String text) {
        Matcher cpus = CPUS.matcher(text.strip());
        if (!cpus.matches()) {
            throw Refusal.invalid("'" + text + "' is not a number of CPUs: write it like 2, 0.5 or 500m");
        }
        return cpus.group(1) != null
                ? Long.parseLong(cpus.group(1))
                : new BigDecimal(cpus.group(2)).movePointRight(3).longValueExact();
    }

    /** Whole CPUs have no decimals. */
    public static BigDecimal decimal(long milliCpus) {
        return BigDecimal.valueOf(milliCpus).divide(BigDecimal.valueOf(ONE));
    }

    public static String format(long milliCpus) {
        return decimal(milliCpus).toPlainString();
    }
}
