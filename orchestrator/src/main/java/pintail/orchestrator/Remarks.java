package pintail.orchestrator;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;

/** Short texts that come with a request or a report, and are stored. */
public final class Remarks {
    private static final int LONGEST = 255;

    private Remarks() {}

    /** As one line; empty if none is given. */
    public static String reason(@Nullable String given) {
        String reason = Texts.oneLine(requireNonNullElse(given, ""));
        requireShort("reason", reason);
        return reason;
    }

    static void requireShort(String name, @Nullable String text) {
        if (text != null && text.length() > LONGEST) {
            throw Refusal.invalid(name + " is over " + LONGEST + " characters");
        }
    }
}
