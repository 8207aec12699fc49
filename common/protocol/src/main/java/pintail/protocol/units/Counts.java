package pintail.protocol.units;

import pintail.protocol.text.Refusal;

/** Parses and formats whole numbers. */
public final class Counts {
    private Counts() {}

    public static int parse(String text, int min, int max) {
        try {
            int count = Integer.parseInt(text.strip());
            if (count >= min && count <= max) {
                return count;
            }
        } catch (NumberFormatException notANumber) {
            throw Refusal.invalid("'" + text + "' is not a whole number from " + min + " to " + max);
        }
        throw Refusal.invalid(text.strip() + " is not from " + min + " to " + max);
    }

    /** Such as {@code 1 node} and {@code 2 nodes}. */
    public static String of(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : noun.endsWith("s") ? "es" : "s");
    }
}
