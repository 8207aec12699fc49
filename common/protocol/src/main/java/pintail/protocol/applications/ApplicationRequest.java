package pintail.protocol.applications;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Required;

/**
 * The submission of an application. The keys that work has too mean the same here.
 *
 * @param resources the master's, as users write them
 * @param env variables of the master and of every container
 */
public record ApplicationRequest(
        @Nullable String name,
        @Nullable String pool,
        @JsonProperty("class") @Nullable String schedulingClass,
        @Nullable Integer priority,
        @Nullable Map<String, String> resources,
        @Nullable Integer maxAttempts,
        @Required @Nullable LaunchContext launch,
        @Nullable String timeLimit,
        @Nullable String logDir,
        @Nullable String umask,
        @Nullable Map<String, String> env,
        @Nullable Map<String, String> inheritedEnv) {
    /** Leaves out the environment, which holds people's passwords. */
    @Override
    public String toString() {
        return "ApplicationRequest[" + name + "]";
    }
}
