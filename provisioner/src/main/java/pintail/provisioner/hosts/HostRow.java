package pintail.provisioner.hosts;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import pintail.protocol.NodeName;
import pintail.protocol.provision.BootAction;
import pintail.protocol.provision.Host;
import pintail.protocol.provision.InstallStage;

/** All that is stored of a machine, but for its attributes. */
public record HostRow(Host host, @JsonProperty("journey") InstallProgress progress) {
    public NodeName name() {
        return host.name();
    }

    public InstallStage stage() {
        return progress.stage();
    }

    public HostRow with(InstallProgress changed) {
        return new HostRow(host, changed);
    }

    public HostRow with(BootAction boot) {
        return new HostRow(host.with(boot), progress);
    }

    public HostRow after(HostLifecycle.Event event, Instant now) {
        return with(progress.after(event, now));
    }

    public boolean allows(HostLifecycle.Event event) {
        return !HostLifecycle.HOST.rejects(stage(), event);
    }
}
