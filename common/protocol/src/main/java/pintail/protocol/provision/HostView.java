package pintail.protocol.provision;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Required;

/**
 * A machine of the node database.
 *
 * @param steps of its latest install, oldest first
 * @param note what it waits for, or empty
 * @param problem the last thing that went wrong at this stage, or empty
 * @param attributes those in force for it, each from the narrowest scope that sets it
 */
public record HostView(
        NodeName name,
        Mac mac,
        Ipv4 address,
        String appliance,
        int cabinet,
        int rank,
        String arch,
        int cpus,
        BootAction boot,
        InstallStage stage,
        List<Step> steps,
        String note,
        String problem,
        List<HostAttribute> attributes) {
    public record Step(InstallStage stage, Instant at) {}

    /** The body of {@code PUT /api/v1/provision/hosts/{name}/boot}. */
    public record Boot(@Required @Nullable BootAction action) {}
}
