package pintail.protocol.units;

import pintail.protocol.text.Refusal;

/** Whole numbers as users type them. */
public final class Counts {
    private Counts() {}

    public static int parse(String text, int least, int most) {
        try {
            int count = Integer.parseInt(text.strip());
            if (count >= least && count <= most) {
                return count;
            }
        } catch (NumberFormatException notANumber) {
            throw Refusal.invalid("'" + text + "' is not a whole number from " + least + " to " + most);
        }
        throw Refusal.invalid(text.strip() + " is not from " + least + " to " + most);
    }

    /** Such as {@code 1 node} and {@code 2 nodes}. */
    public static String of(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : noun.endsWith("s") ? "es" : "s");
    }
}
