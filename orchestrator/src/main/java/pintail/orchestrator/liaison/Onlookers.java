package pintail.orchestrator.liaison;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import pintail.orchestrator.map.Ending;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Reports;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.supervisor.StateAccounting;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.units.Durations;
import pintail.protocol.work.Completion;

/** Cancels work that was to last only as long as its owner keeps looking at it. */
public final class Onlookers {
    private final Silence<WorkId> silence = new Silence<>();
    private final PublishedMap published;
    private final Reports writer;
    private final StateAccounting accounting;

    public Onlookers(PublishedMap published, Reports writer, StateAccounting accounting) {
        this.published = published;
        this.writer = writer;
        this.accounting = accounting;
    }

    public void looked(UserName user, Work work) {
        if (user.equals(work.user())) {
            silence.heardFrom(work.id());
        }
    }

    /** A request that waits shows nothing of whether its sender lives, so it is answered in time to be repeated. */
    public static Duration longestWait(Work work, Duration asked) {
        Duration limit = work.spec().terms().unwatchedLimit();
        return limit == null ? asked : Collections.min(List.of(asked, limit.dividedBy(3)));
    }

    /** Call it every {@link Silence#TICK}. */
    public void tick() {
        silence.forgetUnless(id -> published.find(id).filter(Work::active).isPresent());
        for (Work work : published.works().values()) {
            Duration limit = work.spec().terms().unwatchedLimit();
            if (limit != null && work.active() && silence.tick(work.id()).compareTo(limit) > 0) {
                Ending ending = Ending.of(
                        Completion.CanceledBySystem, "its owner has not watched it for " + Durations.format(limit));
                writer.offer(map -> map.find(work.id())
                        .filter(Work::active)
                        .ifPresent(unwatched -> accounting.end(map, work.id(), ending)));
            }
        }
    }
}
