package pintail.protocol.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;

/**
 * The work object of the REST API and of {@code --json}.
 *
 * @param states those that it has been in, in order
 * @param steps each change of state with its time, the current one last
 * @param reason why it waits, or why it ended as it did
 * @param exitCode of a reservation's program, once that has ended
 * @param logDirectory settled when its first process starts; until then, the name that will be tried first
 * @param share the resources of each process, Pintail's own overhead included
 * @param started when it first got a share to work in
 */
public record WorkView(
        WorkId id,
        WorkKind kind,
        boolean uima,
        UserName user,
        WorkState state,
        List<WorkState> states,
        List<Step> steps,
        Completion completion,
        boolean succeeded,
        String reason,
        @Nullable Integer exitCode,
        @JsonProperty("class") String schedulingClass,
        String pool,
        int priority,
        String description,
        List<String> command,
        String logDirectory,
        UUID uuid,
        ResourcesView share,
        @Nullable Long submitterPid,
        Instant submitted,
        @Nullable Instant started,
        @Nullable Instant completed,
        ItemCounts items,
        List<ProcessView> processes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Schedule schedule,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable FrameworkView framework) {
    public WorkView {
        requireNonNull(id, "id is missing");
        requireNonNull(kind, "kind is missing");
        requireNonNull(user, "user is missing");
        requireNonNull(state, "state is missing");
        requireNonNull(completion, "completion is missing");
        requireNonNull(uuid, "uuid is missing");
        requireNonNull(submitted, "submitted is missing");
    }

    /** Set on work that never runs itself, but submits a copy of itself at each of its times. */
    public record Schedule(
            String cron,
            String timeZone,
            @Nullable Instant next,
            @Nullable WorkId lastRun,
            @Nullable Skip lastSkip) {}

    /** A time of a schedule that got no run. */
    public record Skip(Instant at, String reason) {}

    public record Step(WorkState state, Instant at) {}
}
