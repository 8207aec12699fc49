package pintail.orchestrator.progress;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import pintail.orchestrator.database.Database;
import pintail.protocol.WorkId;

/** Reads and writes the table of jobs' progress over time. */
public final class ProgressTable {
    private final Database database;
    private final JdbcClient sql;

    public ProgressTable(Database database) {
        this.database = database;
        this.sql = database.sql();
    }

    public Map<WorkId, String> ofUnfinishedJobs() {
        return database.read(() -> sql
                .sql("select id, body from work join work_curve on work_id = id where completed = false")
                .query((row, number) -> Map.entry(new WorkId(row.getLong(1)), row.getString(2)))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    public Optional<String> find(WorkId id) {
        return database.read(() -> sql.sql("select body from work_curve where work_id = ?")
                .param(id.value())
                .query(String.class)
                .optional());
    }

    /** Within a commit. Work that has left the history gets no row. */
    public void save(WorkId id, String body) {
        database.upsert(
                "update work_curve set body = ? where work_id = ?",
                "insert into work_curve (body, work_id) select cast(? as varchar), id from work where id = ?",
                body,
                id.value());
    }
}
