package pintail.orchestrator.database;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import pintail.protocol.text.Refusal;
import pintail.transport.local.DurableFiles;

/** The embedded H2 database, in a file that the state folder's lock keeps to one head. */
public final class H2Engine implements Engine {
    private static final Logger LOG = LoggerFactory.getLogger(H2Engine.class);

    private final StoreFile file;
    private final LastCommitMarker marker;
    private volatile boolean namesSynced;

    public H2Engine(Path folder, long margin) {
        file = new StoreFile(folder, margin);
        try {
            marker = new LastCommitMarker(file.markerFile());
        } catch (IOException failure) {
            throw file.explain(failure);
        }
    }

    @Override
    public HikariConfig pool(long generation) {
        HikariConfig config = new HikariConfig();
        // A file that has gone in the meantime must not be made anew.
        config.setJdbcUrl(generation == 0 ? file.url() : file.url() + ";IFEXISTS=TRUE");
        return config;
    }

    @Override
    public Optional<Refusal> obstacle() {
        return file.hasRoom() ? Optional.empty() : Optional.of(file.full());
    }

    @Override
    public OptionalLong commitsAtStart() throws IOException, SQLException {
        return marker.last() > 0 ? OptionalLong.of(file.peekAtCommits()) : OptionalLong.empty();
    }

    @Override
    public boolean fence(JdbcClient sql, long epoch) {
        return sql.sql("update cluster set commits = commits + 1 where epoch = ?")
                        .param(epoch)
                        .update()
                > 0;
    }

    /** H2 does not sync on commit. */
    @Override
    public void sync(JdbcClient sql) {
        sql.sql("checkpoint sync").update();
    }

    @Override
    public long acknowledged() throws IOException {
        return marker.last();
    }

    @Override
    public void acknowledge(long commit) throws IOException {
        if (!namesSynced) {
            DurableFiles.syncFolder(requireNonNull(file.markerFile().getParent()));
            namesSynced = true;
        }
        marker.note(commit);
    }

    @Override
    public <T> T snapshot(Connection connection, Database.Session<T> session) throws SQLException {
        try (Statement settings = connection.createStatement()) {
            settings.execute("set lazy_query_execution true");
            // H2's REPEATABLE READ fixes each table only at its first use.
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            connection.setAutoCommit(false);
            try {
                return session.run(connection);
            } finally {
                connection.rollback();
                settings.execute("set lazy_query_execution false");
            }
        }
    }

    @Override
    public Refusal lostCommits(long lost) {
        return file.lostCommits(lost);
    }

    @Override
    public Refusal explain(Throwable failure) {
        return file.explain(failure);
    }

    @Override
    public void tidy() throws SQLException {
        file.compactIfCheap();
    }

    @Override
    public void close() {
        try {
            marker.close();
        } catch (IOException failure) {
            LOG.warn("Cannot close {}", file.markerFile(), failure);
        }
    }
}
