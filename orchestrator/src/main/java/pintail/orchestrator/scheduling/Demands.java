package pintail.orchestrator.scheduling;

import static java.util.Objects.requireNonNullElse;

import pintail.orchestrator.map.JobProgress;
import pintail.orchestrator.map.Terms;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.supervisor.HostSupervisor;
import pintail.protocol.work.Delivery;
import pintail.protocol.work.JobSpec;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Share;

/** Says in the resource manager's terms what work wants and holds. */
public final class Demands {
    private final HostSupervisor hosts;

    public Demands(HostSupervisor hosts) {
        this.hosts = hosts;
    }

    public Demand of(Work work) {
        return new Demand(
                work.id(),
                work.user(),
                work.spec().terms().each(),
                appetite(work),
                work.isJob(),
                hosts.shareWantedBy(work));
    }

    private static Demand.Appetite appetite(Work work) {
        Terms.Processes limits = work.spec().terms().processes();
        JobSpec job = work.spec().task().job();
        JobProgress progress = work.status().progress();
        if (job == null || progress.reportVersion() == 0) {
            return new Demand.Appetite(limits.least(), limits.least(), job != null);
        }
        boolean stillReading = progress.counts().total() == null;
        long itemsAtOnce = (long) job.pipelines()
                * (job.delivery() instanceof Delivery.Stream stream ? requireNonNullElse(stream.batch(), 1) : 1);
        long usable =
                Math.max(stillReading ? limits.least() : 1, (progress.remaining() + itemsAtOnce - 1) / itemsAtOnce);
        int most = (int) Math.min(usable, limits.most());
        return new Demand.Appetite(Math.min(limits.least(), most), most, stillReading);
    }

    static Share shareOf(Work work, WorkProcess process) {
        return new Share(
                process.id(),
                work.user(),
                process.role(),
                process.node(),
                process.allocation().resources(),
                !process.wanted(),
                process.activity());
    }
}
