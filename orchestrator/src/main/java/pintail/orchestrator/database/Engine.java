package pintail.orchestrator.database;

import com.zaxxer.hikari.HikariConfig;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;
import org.springframework.jdbc.core.simple.JdbcClient;
import pintail.protocol.text.Refusal;

/** What differs between the database systems that a {@link Database} runs on. */
interface Engine {
    /** {@code generation} counts the pools that have been thrown away after a failure. */
    HikariConfig pool(long generation);

    /** Why a commit is sure to fail now, if it is. */
    Optional<Refusal> obstacle();

    /** Before anything is written. Empty if it need not be compared with {@link #acknowledged}. */
    OptionalLong commitsAtStart() throws IOException, SQLException;

    /** Begins a commit by counting it, and returns false if the head of this {@code epoch} has been succeeded. */
    boolean fence(JdbcClient sql, long epoch);

    /** Returns once all that is committed is on disk. */
    void sync(JdbcClient sql);

    /** The number of the last commit that returned; it may be behind, but never ahead. */
    long acknowledged() throws IOException;

    void acknowledge(long commit) throws IOException;

    /** Runs {@code session} in a transaction that sees one moment, and whose rows are fetched as they are read. */
    <T> T snapshot(Connection connection, Database.Session<T> session) throws SQLException;

    Refusal lostCommits(long lost);

    Refusal explain(Throwable failure);

    /** At a clean stop. It may close every connection. */
    void tidy() throws SQLException;

    /** After the connections have been closed. */
    void close();
}
