package pintail.protocol.applications;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;

/**
 * An application as its clients see it. Its JSON is flat.
 *
 * @param work null until it is submitted
 */
public record ApplicationView(
        ApplicationId id,
        @Nullable WorkId work,
        UserName user,
        String name,
        State state,
        @JsonUnwrapped Report report,
        @JsonUnwrapped Times times,
        int maxAttempts,
        List<Attempt> attempts) {
    /**
     * What its master, or else the head, says of it.
     *
     * @param diagnostics why it waits, or how it ended
     */
    public record Report(FinalStatus finalStatus, String diagnostics, double progress, String trackingUrl) {}

    public record Times(Instant created, @Nullable Instant ended) {}

    public enum State {
        NEW,
        /** It has no master that has registered. */
        ACCEPTED,
        RUNNING,
        /** Its master has finished, and has yet to exit. */
        FINISHING,
        /** Its master reported a final status, which may be a failure. */
        FINISHED,
        FAILED,
        KILLED
    }

    /**
     * One run of the master.
     *
     * @param share its process number in the work
     * @param host as it registered, or empty
     * @param failed whether it counts against the limit
     */
    public record Attempt(
            int number,
            int share,
            NodeName node,
            String host,
            int port,
            Instant started,
            @Nullable Instant ended,
            boolean failed,
            String diagnostics) {}
}
