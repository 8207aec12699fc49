package pintail.protocol.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;

/**
 * A service's instances, dependants and failures, for its pinger. The head answers each report of such a sidecar with
 * it.
 *
 * @param users work that needs the service
 * @param failures within the service's window
 */
public record ServiceCounts(
        Registration registration, List<WorkId> instances, List<WorkId> serving, List<WorkId> users, int failures) {
    public record Registration(
            ServiceId id,
            ServiceName name,
            boolean autostart,
            @JsonProperty("most_failures") int maxFailures,
            Duration failureWindow,
            @Nullable Instant lastUse) {}
}
