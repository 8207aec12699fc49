package pintail.protocol.applications;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Required;
import pintail.protocol.api.ResourcesView;

/** The messages between an application's master and the head, and the variables that the master starts with. */
public final class Master {
    public static final String URL_VARIABLE = "DUCC_APP_URL";
    public static final String CERTIFICATE_VARIABLE = "DUCC_APP_CERT";
    public static final String ID_VARIABLE = "DUCC_APP_ID";
    public static final String ATTEMPT_VARIABLE = "DUCC_APP_ATTEMPT";
    public static final String TOKEN_VARIABLE = "DUCC_APP_TOKEN";

    private Master() {}

    public record Contact(
            @Nullable String host, int port, @Nullable String trackingUrl) {}

    /**
     * The answer to a registration, which counts as response 0.
     *
     * @param containers the live ones of earlier attempts
     * @param completed those whose ends no earlier attempt acknowledged
     */
    public record Registration(
            ResourcesView largestShare, List<ContainerView> containers, List<ContainerView> completed, String memo) {}

    /**
     * What is left out stays as it was.
     *
     * @param responseId that of the last answer, which this acknowledges
     * @param memo text for the next attempt, kept in the same commit as the acknowledgement
     * @param maxWait how long to wait for news
     */
    public record Heartbeat(
            @Required @Nullable Long responseId,
            @Nullable Double progress,
            @Nullable List<Ask> asks,
            @Nullable List<Integer> release,
            @Nullable List<String> blacklist,
            @Nullable String memo,
            @JsonProperty("wait") @Nullable String maxWait) {}

    /** {@code count} is how many are still wanted, after all the answers that the master has had. */
    public record Ask(
            @Nullable String id,
            int priority,
            @Nullable Map<String, String> resources,
            @Required @Nullable Integer count,
            @Nullable List<String> hosts,
            @Nullable List<String> racks,
            @Nullable Boolean relaxLocality) {}

    /** {@code preempted} have been sent SIGTERM, and will be among the completed of a later answer. */
    public record Allocation(
            long responseId,
            List<ContainerView> allocated,
            List<ContainerView> completed,
            List<ContainerView> preempted) {}

    /** {@code name} labels the container, and tells a later attempt what it is for. */
    public record Start(
            @Nullable String name, @Required @Nullable LaunchContext launch) {}

    @JsonTypeName("MasterVerdict")
    public record FinalReport(
            @Nullable FinalStatus status,
            @Nullable String diagnostics,
            @Nullable String trackingUrl) {}
}
