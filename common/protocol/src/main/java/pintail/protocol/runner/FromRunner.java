package pintail.protocol.runner;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.ShareId;

/** Messages from a runner to its agent, on the runner's stderr. The runner is its user's, so none is trusted. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface FromRunner {
    /**
     * All that the runner knows of one share. Each replaces the one before.
     *
     * @param scripts the runner's descriptors from which the share's spawners are to read, one for each
     * @param exitCode set when the runner's part of the share has ended
     */
    @JsonTypeName("state")
    record State(
            ShareId share,
            List<Integer> scripts,
            @Nullable Started started,
            @Nullable String launchFailure,
            @Nullable Integer exitCode)
            implements FromRunner {}

    /** {@code pid} is that of the user's long-lived program, or else of the first spawner, or else of the runner. */
    record Started(long pid, String logFolder, List<Long> spawners) {}

    /** The answer to a {@link ToRunner.Resume}, for a share whose start never arrived. */
    @JsonTypeName("unknown")
    record Unknown(ShareId share) implements FromRunner {}

    @JsonTypeName("pong")
    record Pong() implements FromRunner {}
}
