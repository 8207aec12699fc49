package pintail.orchestrator.text;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Limits the length of the short texts that come with a request or a report, and are stored. */
public final class TextLimits {
    private static final int MAX_LENGTH = 255;

    private TextLimits() {}

    /** As one line; empty if none is given. */
    public static String reason(@Nullable String given) {
        String reason = Texts.oneLine(requireNonNullElse(given, ""));
        requireShort("reason", reason);
        return reason;
    }

    public static void requireShort(String name, @Nullable String text) {
        if (text != null && text.length() > MAX_LENGTH) {
            throw Refusal.invalid(name + " is over " + MAX_LENGTH + " characters");
        }
    }
}
