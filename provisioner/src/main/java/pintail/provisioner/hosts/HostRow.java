package pintail.provisioner.hosts;

import java.time.Instant;
import pintail.protocol.NodeName;
import pintail.protocol.provision.BootAction;
import pintail.protocol.provision.Host;
import pintail.protocol.provision.InstallStage;

/** All that is stored of a machine, but for its attributes. */
public record HostRow(Host host, Journey journey) {
    public NodeName name() {
        return host.name();
    }

    public InstallStage stage() {
        return journey.stage();
    }

    public HostRow with(Journey changed) {
        return new HostRow(host, changed);
    }

    public HostRow with(BootAction boot) {
        return new HostRow(host.with(boot), journey);
    }

    public HostRow to(InstallStage next, Instant now) {
        return with(journey.to(next, now));
    }
}
