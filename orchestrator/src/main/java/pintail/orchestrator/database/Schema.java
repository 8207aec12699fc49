package pintail.orchestrator.database;

import java.util.Arrays;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationVersion;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Runs the Flyway migrations of all modules, which share one sequence of versions. */
public final class Schema {
    public static final String HISTORY_TABLE = "flyway_schema_history";

    public static final String LEASE_TABLE = "head_lease";
    private static final MigrationVersion WITH_LEASE = MigrationVersion.fromVersion("5");

    private Schema() {}

    /** Returns the version that the database then has. */
    static String migrate(DataSource database) {
        Flyway flyway = flyway(database, MigrationVersion.LATEST);
        flyway.migrate();
        return knownVersion(flyway);
    }

    static void migrateToLease(DataSource database) {
        flyway(database, WITH_LEASE).migrate();
    }

    /** Writes nothing. */
    static void requireKnown(DataSource database) {
        var unused = knownVersion(flyway(database, MigrationVersion.LATEST));
    }

    /** Flyway itself passes over migrations that it has never heard of. */
    private static String knownVersion(Flyway flyway) {
        MigrationInfo current = flyway.info().current();
        if (!current.getState().isResolved()) {
            throw Refusal.invalid("the store has schema version " + current.getVersion()
                    + ", so it needs a later version of Pintail");
        }
        return current.getVersion().getVersion();
    }

    /** Makes an empty database as it was at {@code version}. */
    public static void createAt(DataSource database, String version) {
        if (Arrays.stream(flyway(database, MigrationVersion.LATEST).info().all())
                .noneMatch(known -> known.getVersion().getVersion().equals(version))) {
            throw Refusal.invalid("the backup has schema version " + Texts.oneLine(version)
                    + ", so it needs a later version of Pintail");
        }
        flyway(database, MigrationVersion.fromVersion(version)).migrate();
    }

    private static Flyway flyway(DataSource database, MigrationVersion target) {
        return Flyway.configure()
                .dataSource(database)
                .locations("classpath:pintail/migrations")
                .table(HISTORY_TABLE)
                .target(target)
                .load();
    }
}
