package pintail.resourcemanager;

import java.time.Instant;
import java.util.List;
import pintail.protocol.WorkId;
import pintail.resourcemanager.round.Round;
import pintail.resourcemanager.view.ClusterView;

/** Plans who gets what. Between rounds it remembers only who has cleared room that is not free yet. */
public final class Scheduler {
    private final Site site;
    private List<WorkId> owed = List.of();

    public Scheduler(Site site) {
        this.site = site;
    }

    public Plan plan(ClusterView view, Instant now) {
        Round round = new Round(view, site, now, null);
        Plan plan = round.run(owed);
        owed = round.owed();
        return plan;
    }

    /** The plan that would be made now, with the holders of what {@code work} waits for. Nothing is remembered. */
    public Plan rehearse(ClusterView view, Instant now, WorkId work) {
        return new Round(view, site, now, work).run(owed);
    }
}
