package pintail.resourcemanager;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;
import pintail.resourcemanager.round.Board;
import pintail.resourcemanager.round.Precedents;
import pintail.resourcemanager.view.ClusterView;

/**
 * Plans who gets what. It follows the view one change at a time. Beyond the view it remembers only who has cleared room
 * that is not free yet, who has preempted whom, and what each waiting work waits for. Forgetting these, as in a restart,
 * costs at most a few more preemptions.
 */
public final class Scheduler {
    private final Site site;
    private final Effort effort;
    private Precedents precedents = new Precedents();
    private long loadRevision;
    private @Nullable Board board;
    private Board.Outcome last = Board.Outcome.NONE;

    public Scheduler(Site site) {
        this(site, Effort.USUAL);
    }

    public Scheduler(Site site, Effort effort) {
        this.site = site;
        this.effort = effort;
    }

    public Plan plan(ClusterView view, Instant now) {
        if (view.loadRevision() != loadRevision) {
            loadRevision = view.loadRevision();
            precedents = new Precedents();
        }
        view.takeVacated().forEach(precedents::vacated);
        board = boardOf(view);
        last = board.play(precedents, last.owed(), now);
        precedents.note(last.plan());
        return last.plan();
    }

    /** The work that the last plan speaks for. Any other waits, or not, as it did before. */
    public List<WorkId> judged() {
        return last.judged();
    }

    /** The plan that would be made now, with the holders of what {@code work} waits for. Nothing is remembered. */
    public Plan rehearse(ClusterView view, Instant now, WorkId work) {
        return boardOf(view).rehearse(precedents, last.owed(), now, work);
    }

    /** Has the next plan look again at the work that has waited longest for a look. Returns whether any waits. */
    public boolean review() {
        return board != null && (board.review() || !last.plan().waits().isEmpty());
    }

    /** Has the next plan look at all work. */
    public void startOver() {
        board = null;
    }

    private Board boardOf(ClusterView view) {
        Board known = board;
        if (known != null && !known.shows(view)) {
            return new Board(view, site, effort);
        }
        // Nothing may be left half changed if this throws.
        board = null;
        board = known != null && known.catchUp() ? known : new Board(view, site, effort);
        return board;
    }
}
