package pintail.orchestrator.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.util.UUID;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import pintail.protocol.Refusal;

/** The cluster's database, migrated, and held under an epoch that is new with each start of a head. */
public final class Database implements AutoCloseable {
    /** With any other write delay H2 loses committed rows; the retention time bounds its file, and must not be 0. */
    private static final String H2_SETTINGS =
            ";WRITE_DELAY=0;RETENTION_TIME=1000;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0";

    private final HikariDataSource pool;
    private final JdbcClient sql;
    private final TransactionTemplate transactions;
    private final UUID cluster;
    private final long epoch;

    public static Database inFolder(Path folder) {
        String file = folder.toAbsolutePath().resolve("pintail").toString();
        if (file.contains(";")) {
            throw Refusal.invalid("the state folder's path cannot contain ';': " + folder);
        }
        return new Database("jdbc:h2:file:" + file + H2_SETTINGS);
    }

    private Database(String url) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMaximumPoolSize(6);
        pool = new HikariDataSource(config);
        sql = JdbcClient.create(pool);
        transactions = new TransactionTemplate(new DataSourceTransactionManager(pool));
        Flyway.configure()
                .dataSource(pool)
                .locations("classpath:pintail/migrations")
                .load()
                .migrate();
        if (sql.sql("update cluster set epoch = epoch + 1").update() == 0) {
            sql.sql("insert into cluster (uuid, epoch, last_work_id) values (?, 1, 0)")
                    .param(UUID.randomUUID())
                    .update();
        }
        sync();
        cluster = sql.sql("select uuid from cluster").query(UUID.class).single();
        epoch = sql.sql("select epoch from cluster").query(Long.class).single();
    }

    public UUID cluster() {
        return cluster;
    }

    public long epoch() {
        return epoch;
    }

    public JdbcClient sql() {
        return sql;
    }

    /** Runs {@code writes} in one transaction, which is on disk on return and fails if a later head has started. */
    public void commit(Runnable writes) {
        transactions.executeWithoutResult(transaction -> {
            if (sql.sql("select epoch from cluster for update")
                            .query(Long.class)
                            .single()
                    != epoch) {
                throw new IllegalStateException("a later head has taken over the database");
            }
            writes.run();
        });
        sync();
    }

    /** H2 does not sync on commit. */
    private void sync() {
        sql.sql("checkpoint sync").update();
    }

    @Override
    public void close() {
        pool.close();
    }
}
