package pintail.orchestrator.worklog;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.stream.Stream;
import pintail.orchestrator.store.Database;
import pintail.protocol.Json;
import pintail.protocol.WorkId;

/**
 * The work whose {@code ducc.log} may be unfinished, kept for the next head. It is one row, saved now and then and not
 * for each work: an old copy only makes the next head offer more lines that are there already.
 */
public final class Backlog {
    private final Database database;
    private final List<WorkId> inherited;
    private Saved saved;

    /** The work in {@code open}, and all that came after {@code newest}. */
    private record Saved(long newest, List<Run> open) {}

    private record Run(long first, long last) {}

    /** To be made before any work can change. */
    public Backlog(Database database) {
        this.database = database;
        saved = Json.read(
                database.sql()
                        .sql("select body from work_log_backlog")
                        .query(String.class)
                        .single(),
                Saved.class);
        inherited = Stream.concat(saved.open.stream(), Stream.of(new Run(saved.newest + 1, Long.MAX_VALUE)))
                .flatMap(run -> database
                        .sql()
                        .sql("select id from work where id between ? and ? and completed order by id")
                        .params(run.first, run.last)
                        .query((row, number) -> new WorkId(row.getLong(1)))
                        .list()
                        .stream())
                .toList();
    }

    /** The completed work that the last head may not have caught up with. */
    List<WorkId> inherited() {
        return inherited;
    }

    void save(long newestSeen, SortedSet<WorkId> open) {
        List<Run> runs = new ArrayList<>();
        for (WorkId id : open) {
            boolean follows = !runs.isEmpty() && runs.get(runs.size() - 1).last == id.value() - 1;
            runs.add(new Run(follows ? runs.remove(runs.size() - 1).first : id.value(), id.value()));
        }
        Saved latest = new Saved(Math.max(newestSeen, saved.newest), runs);
        if (!latest.equals(saved)) {
            database.commit(() -> database.sql()
                    .sql("update work_log_backlog set body = ?")
                    .param(Json.write(latest))
                    .update());
            saved = latest;
        }
    }
}
