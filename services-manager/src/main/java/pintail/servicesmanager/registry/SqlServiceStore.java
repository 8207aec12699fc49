package pintail.servicesmanager.registry;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import pintail.orchestrator.database.Database;
import pintail.protocol.Json;
import pintail.protocol.service.ServiceId;

/** Stores each service as one row of JSON. */
public final class SqlServiceStore implements ServiceStore {
    private final Database database;
    private final JdbcClient sql;

    public SqlServiceStore(Database database) {
        this.database = database;
        this.sql = database.sql();
    }

    @Override
    public Loaded load() {
        return database.read(() -> new Loaded(
                sql.sql("select body from service")
                        .query((row, number) -> Json.read(row.getString(1), Service.class))
                        .list(),
                sql.sql("select last_id from service_ids")
                        .query(Long.class)
                        .optional()
                        .orElse(0L)));
    }

    @Override
    public void save(List<Service> changed, List<ServiceId> removed, long lastId) {
        removed.forEach(id ->
                sql.sql("delete from service where id = ?").param(id.value()).update());
        for (Service service : changed) {
            database.upsert(
                    "update service set body = ? where id = ?",
                    "insert into service (body, id) values (?, ?)",
                    Json.write(service),
                    service.id().value());
        }
        database.upsert("update service_ids set last_id = ?", "insert into service_ids (last_id) values (?)", lastId);
    }
}
