package pintail.protocol.flex;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Required;

/** The body of Myriad's flexup and flexdown. A constraint reads {@code ATTRIBUTE LIKE REGEX}. */
public record FlexOrder(
        @Required @Nullable String profile,
        @Required @Nullable Integer instances,
        @Nullable List<String> constraints) {
    /** The body of flexupservice and flexdownservice. */
    public record Helper(
            @JsonProperty("serviceName") @Required @Nullable String serviceName,
            @Required @Nullable Integer instances) {}

    /** At each time of {@code cron}, the profile is flexed up or down to {@code instances}. */
    public record Timed(
            @Required @Nullable String cron,
            @Nullable String timeZone,
            @Required @Nullable String profile,
            @Required @Nullable Integer instances,
            @Nullable List<String> constraints) {}
}
