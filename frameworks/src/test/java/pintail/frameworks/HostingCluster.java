package pintail.frameworks;

import java.util.List;
import pintail.servicesmanager.PlannedCluster;

/** A cluster with one plugin. */
public abstract class HostingCluster extends PlannedCluster {
    public Frameworks frameworks;

    protected void host(FrameworkPlugin plugin) {
        frameworks = new Frameworks(
                writer,
                new Frameworks.Parts(database, factory, supervisors.accounting(), supervisors.frameworkShares(), clock),
                List.of(plugin));
        writer.attach(frameworks);
    }
}
