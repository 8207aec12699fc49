package pintail.servicesmanager;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;
import pintail.orchestrator.database.Database;
import pintail.protocol.units.Sizes;

/** One database for many tests, since migrating a new one costs more than most of them do. */
final class ReusedStore implements AutoCloseable {
    private final Database database;
    private final List<String> tables;

    /** In memory where there is room, since every commit is synced. */
    static final class Folder implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test) throws IOException {
            File memory = new File("/dev/shm");
            return memory.canWrite() && memory.getUsableSpace() > Sizes.GIB
                    ? Files.createTempDirectory(memory.toPath(), "store")
                    : Files.createTempDirectory("store");
        }
    }

    ReusedStore(Path folder) {
        database = Database.inFolder(folder, 0);
        tables = database.read(() -> database.sql()
                .sql("select table_name from information_schema.tables where table_schema = 'PUBLIC'"
                        + " and table_name not in ('CLUSTER', 'flyway_schema_history')")
                .query(String.class)
                .list());
        database.commit(() -> {
            update("create schema pristine");
            tables.forEach(table -> update("create table pristine.%1$s as select * from %1$s".formatted(table)));
        });
    }

    /** With the rows that a new one has. */
    Database asNew() {
        database.commit(() -> {
            update("update cluster set last_work_id = 0");
            for (String table : tables) {
                update("delete from " + table);
                update("insert into %1$s select * from pristine.%1$s".formatted(table));
            }
        });
        return database;
    }

    private void update(String statement) {
        database.sql().sql(statement).update();
    }

    @Override
    public void close() {
        database.close();
    }
}
