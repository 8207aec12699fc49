package pintail.orchestrator.worklog;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SortedSet;
import pintail.orchestrator.database.Database;
import pintail.protocol.Json;
import pintail.protocol.WorkId;

/**
 * Saves, for the next head, the ids of the work whose {@code ducc.log} may be unfinished. It is one row, saved now and
 * then and not for each work: an old copy only makes the next head offer more lines that are there already.
 */
public final class WorkLogBacklog {
    private final Database database;

    /** The part of the last head's backlog that has not been handed out yet. */
    private final Deque<Run> unread;

    private final long newestAtStart;
    private Saved saved;

    /** The work in {@code open}, and all that came after {@code newest}. */
    private record Saved(long newest, List<Run> open) {}

    private record Run(long first, long last) {}

    /** To be made before any work can change. */
    public WorkLogBacklog(Database database) {
        this.database = database;
        saved = database.bodiesIn("work_log_backlog", Saved.class).get(0);
        newestAtStart = database.read(() -> database.number("select coalesce(max(id), 0) from work"));
        unread = new ArrayDeque<>(saved.open);
        if (newestAtStart > saved.newest) {
            unread.add(new Run(saved.newest + 1, newestAtStart));
        }
    }

    /** Up to {@code most} more of the completed work that the last head may not have caught up with. */
    List<WorkId> nextInherited(int most) {
        List<WorkId> page = new ArrayList<>();
        while (page.size() < most && !unread.isEmpty()) {
            Run run = unread.getFirst();
            page.addAll(database.read(() -> database.sql()
                    .sql("select id from work where id between ? and ? and completed order by id limit ?")
                    .params(run.first, run.last, most - page.size())
                    .query((row, number) -> new WorkId(row.getLong(1)))
                    .list()));
            unread.removeFirst();
            if (page.size() == most) {
                unread.addFirst(new Run(page.get(most - 1).value() + 1, run.last));
            }
        }
        return page;
    }

    void save(long newestSeen, SortedSet<WorkId> open) {
        List<Run> runs = new ArrayList<>();
        for (WorkId id : open) {
            boolean follows = !runs.isEmpty() && runs.get(runs.size() - 1).last == id.value() - 1;
            runs.add(new Run(follows ? runs.remove(runs.size() - 1).first : id.value(), id.value()));
        }
        runs.addAll(unread);
        Saved latest = new Saved(Math.max(Math.max(newestSeen, newestAtStart), saved.newest), runs);
        if (!latest.equals(saved)) {
            database.commit(() -> database.sql()
                    .sql("update work_log_backlog set body = ?")
                    .param(Json.write(latest))
                    .update());
            saved = latest;
        }
    }
}
