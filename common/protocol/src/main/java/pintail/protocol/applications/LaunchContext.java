package pintail.protocol.applications;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.Fetch;

/** How to start a master or a container: a {@code command} or {@code shell} text, in a sandbox with these files. */
public record LaunchContext(
        @Nullable List<String> command,
        @Nullable String shell,
        @Nullable Map<String, String> environment,
        @Nullable List<Fetch> files) {
    /** Leaves out the environment, which holds people's passwords. */
    @Override
    public String toString() {
        return "LaunchContext" + command;
    }
}
