package pintail.protocol.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;

/** Whether the cluster takes new work; if not, who blocked it, when and why. */
public record SubmissionsView(
        boolean blocked,
        String reason,
        @Nullable UserName by,
        @Nullable Instant since) {
    public static final SubmissionsView OPEN = new SubmissionsView(false, "", null, null);

    /** The body of {@code PUT /api/v1/submissions/block}. */
    public record Order(@Nullable String reason) {}

    public String sentence() {
        return blocked
                ? "submissions have been blocked by " + by + " since " + since + (reason.isEmpty() ? "" : ": " + reason)
                : "submissions are accepted";
    }
}
