package pintail.resourcemanager;

import java.time.Instant;
import java.util.List;
import pintail.protocol.WorkId;
import pintail.resourcemanager.round.Precedents;
import pintail.resourcemanager.round.Round;
import pintail.resourcemanager.view.ClusterView;

/**
 * Plans who gets what. Between rounds it remembers only who has cleared room that is not free yet, and who has
 * preempted whom. Forgetting either, as in a restart, costs at most a few more preemptions.
 */
public final class Scheduler {
    private final Site site;
    private List<WorkId> owed = List.of();
    private Precedents precedents = new Precedents();
    private long loadRevision;

    public Scheduler(Site site) {
        this.site = site;
    }

    public Plan plan(ClusterView view, Instant now) {
        if (view.loadRevision() != loadRevision) {
            loadRevision = view.loadRevision();
            precedents = new Precedents();
        }
        view.takeVacated().forEach(precedents::vacated);
        Round round = new Round(view, site, precedents, now, null);
        Plan plan = round.run(owed);
        owed = round.owed();
        precedents.note(plan);
        return plan;
    }

    /** The plan that would be made now, with the holders of what {@code work} waits for. Nothing is remembered. */
    public Plan rehearse(ClusterView view, Instant now, WorkId work) {
        return new Round(view, site, precedents, now, work).run(owed);
    }
}
