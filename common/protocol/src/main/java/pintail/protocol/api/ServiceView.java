package pintail.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;
import pintail.protocol.NodeName;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.service.ServiceId;
import pintail.protocol.service.ServiceName;
import pintail.protocol.service.ServiceState;
import pintail.protocol.service.StartMode;

/** The service object of the REST API and of {@code --json}. Its JSON is flat, but for the registration. */
public record ServiceView(
        ServiceId id,
        ServiceName name,
        ServiceState state,
        UserName user,
        @JsonUnwrapped Control control,
        @JsonUnwrapped Replicas replicas,
        @JsonUnwrapped Use use,
        @JsonUnwrapped Rollout rollout,
        Registration registration) {

    /**
     * When it starts, and what keeps it from that.
     *
     * @param mode manual from a start by hand until the next stop, whatever was registered, unless that is autostart
     * @param reason why it is not available, or is disabled; empty if there is nothing to say
     */
    public record Control(StartMode mode, boolean enabled, String reason) {}

    /**
     * Its instances.
     *
     * @param addresses of the instances that are available now
     * @param wanted how many instances it should have now
     * @param lastEnded the instance that ended last
     */
    public record Replicas(
            List<HostPort> addresses,
            int wanted,
            List<Instance> instances,
            @Nullable WorkId lastEnded) {}

    /**
     * The work that depends on it.
     *
     * @param usedBy the oldest hundred of the work that needs it
     * @param lastUse when its last dependant ended
     */
    public record Use(List<WorkId> usedBy, @Nullable Instant lastUse) {}

    /**
     * The last change that needed new instances.
     *
     * @param revision rises with each such change
     * @param roll how it is going, or why it was undone; empty otherwise
     */
    public record Rollout(int revision, String roll) {}

    /**
     * Two have the same number while one replaces the other.
     *
     * @param work its id for {@code ducc status} and {@code ducc logs}
     * @param pid of the service's own program
     * @param note why it waits; or for those who manage the service, what its last check said
     */
    public record Instance(
            int number,
            @Nullable NodeName node,
            @Nullable Long pid,
            ServiceState state,
            WorkId work,
            @Nullable HostPort address,
            int revision,
            String note) {}

    /**
     * What was registered.
     *
     * @param command empty if it is ping-only
     * @param check its URL or its shell text, which may hold a password and is hidden from all but its managers; empty
     *     if it has none
     */
    public record Registration(
            String description,
            List<String> command,
            String check,
            @JsonProperty("class") String schedulingClass,
            String pool,
            ResourcesView share,
            @JsonUnwrapped Scale scale,
            List<UserName> administrators,
            List<ServiceName> needs,
            String logDirectory) {}

    /** How many instances it has, and how long they stay once no work needs them. */
    public record Scale(int instances, int minInstances, int maxInstances, long lingerMillis) {}
}
