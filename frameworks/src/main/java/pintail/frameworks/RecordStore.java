package pintail.frameworks;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import pintail.orchestrator.database.Database;
import pintail.protocol.Json;

/**
 * Named records of one kind, saved in the OR map's own commits. It is for the writer's thread and one load of the map.
 */
public final class RecordStore<T> {
    private final NavigableMap<String, T> records = new TreeMap<>();
    private final SortedSet<String> unsaved = new TreeSet<>();
    private final Database database;

    /** The table's column {@code shelf}. */
    private final String kind;

    RecordStore(Database database, String kind, Class<T> type) {
        this.database = database;
        this.kind = kind;
        database.read(() -> database.sql()
                        .sql("select name, body from framework_record where shelf = ?")
                        .param(kind)
                        .query((row, number) -> Map.entry(row.getString(1), Json.read(row.getString(2), type)))
                        .list())
                .forEach(row -> records.put(row.getKey(), row.getValue()));
    }

    /** The records as they are stored, for use before any plugin runs. */
    public static <T> Collection<T> stored(Database database, String kind, Class<T> type) {
        return new RecordStore<>(database, kind, type).all().values();
    }

    public Optional<T> find(String name) {
        return Optional.ofNullable(records.get(name));
    }

    /** A view, in the order of their names. */
    public NavigableMap<String, T> all() {
        return Collections.unmodifiableNavigableMap(records);
    }

    /** A record that is as it was costs no write. */
    public void put(String name, T record) {
        if (!Objects.equals(records.put(name, record), record)) {
            unsaved.add(name);
        }
    }

    public void remove(String name) {
        if (records.remove(name) != null) {
            unsaved.add(name);
        }
    }

    List<Runnable> takeWrites() {
        List<Runnable> writes = unsaved.stream().map(this::write).toList();
        unsaved.clear();
        return writes;
    }

    private Runnable write(String name) {
        T record = records.get(name);
        return record == null
                ? () -> database.sql()
                        .sql("delete from framework_record where shelf = ? and name = ?")
                        .params(kind, name)
                        .update()
                : () -> database.upsert(
                        "update framework_record set body = ? where shelf = ? and name = ?",
                        "insert into framework_record (body, shelf, name) values (?, ?, ?)",
                        Json.write(record),
                        kind,
                        name);
    }
}
