package pintail.orchestrator.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;
import pintail.orchestrator.backup.BackupFile;
import pintail.orchestrator.backup.PostgresRestore;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.database.LeaderLease;

/** The engines that the store's tests run on. A folder stands for one store on either. */
public enum TestEngine {
    H2,
    POSTGRESQL;

    public static final LeaderLease.Config LEASE_CONFIG =
            new LeaderLease.Config(Duration.ofMinutes(5), "the key", true);

    public Database open(Path folder) {
        if (this == H2) {
            return Database.inFolder(folder, 0);
        }
        LeaderLease lease =
                LeaderLease.on(TestPostgres.shared().databaseFor(folder), LEASE_CONFIG, InstantSource.system());
        assertThat(lease.tryTake()).isEmpty();
        return Database.under(lease);
    }

    /** Opens a store under a head that still has it open, and does not know. */
    public Database succeed(Path folder) {
        if (this == POSTGRESQL) {
            TestPostgres.sql(TestPostgres.shared().databaseFor(folder))
                    .sql("update head_lease set holder = null")
                    .update();
        }
        return open(folder);
    }

    void load(BackupFile backup, Path folder, Consumer<Database> whileStaged) {
        if (this == H2) {
            try (Database database = backup.loadInto(folder)) {
                whileStaged.accept(database);
            }
            return;
        }
        try (PostgresRestore restore = new PostgresRestore(TestPostgres.shared().databaseFor(folder))) {
            restore.requireVacant(false);
            try (Database database = restore.stage(backup, LEASE_CONFIG.fingerprint())) {
                whileStaged.accept(database);
            }
            assertThat(restore.swapIn(Instant.now())).isEmpty();
        }
    }
}
