package pintail.orchestrator.database;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Sizes;
import tools.jackson.core.JacksonException;

/** H2's database file: checks the free space on its disk, and turns its failures into one-line messages. */
final class StoreFile {
    /** With any other write delay H2 loses committed rows; the retention time bounds its file, and must not be 0. */
    private static final String H2_SETTINGS =
            ";WRITE_DELAY=0;RETENTION_TIME=1000;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0"
                    // The default of 8 is fewer than the statements of one commit, so each would be parsed every time.
                    + ";QUERY_CACHE_SIZE=64";

    private static final Pattern NO_SPACE = Pattern.compile("No space left on device|Disk quota exceeded");
    /** Rewriting a larger file could take longer than a stop is given. */
    private static final long MAX_COMPACTED_BYTES = 512 * Sizes.MIB;

    private final Path folder;
    private final File file;
    private final long margin;

    StoreFile(Path folder, long margin) {
        this.folder = folder.toAbsolutePath();
        this.file = this.folder.resolve("pintail.mv.db").toFile();
        this.margin = margin;
        if (this.folder.toString().contains(";")) {
            throw Refusal.invalid("the state folder's path cannot contain ';': " + folder);
        }
    }

    String url() {
        return urlOf("pintail");
    }

    private String urlOf(String name) {
        return "jdbc:h2:file:" + folder.resolve(name) + H2_SETTINGS;
    }

    Path markerFile() {
        return folder.resolve("pintail.commits");
    }

    /** Reads only, because H2 cuts off what it cannot make sense of, and that may be worth saving. */
    long peekAtCommits() throws SQLException {
        if (file.length() == 0) {
            return 0;
        }
        try (Connection connection = DriverManager.getConnection(url() + ";ACCESS_MODE_DATA=r")) {
            return commitsIn(connection);
        } catch (SQLException failure) {
            // H2 has found nothing in the file, and tried to begin a new database there.
            if (failure.getErrorCode() == ErrorCode.DATABASE_IS_READ_ONLY) {
                return 0;
            }
            // After a crash, H2 saves its own repairs to a large store once they pass a size, even when it may only
            // read.
            if (failure.getCause() instanceof MVStoreException store
                    && store.getErrorCode() == DataUtils.ERROR_WRITING_FAILED) {
                return peekAtCopy();
            }
            throw failure;
        }
    }

    private long peekAtCopy() throws SQLException {
        Path copy = folder.resolve("trial.mv.db");
        try {
            Files.copy(file.toPath(), copy, StandardCopyOption.REPLACE_EXISTING);
            try (Connection connection = DriverManager.getConnection(urlOf("trial") + ";MAX_COMPACT_TIME=0")) {
                return commitsIn(connection);
            }
        } catch (IOException failure) {
            throw new SQLException("cannot copy the store, to check it after a crash", failure);
        } finally {
            var unused = copy.toFile().delete();
        }
    }

    private static long commitsIn(Connection connection) throws SQLException {
        try (ResultSet row = connection.createStatement().executeQuery("select commits from cluster")) {
            return row.next() ? row.getLong(1) : 0;
        }
    }

    private long free() {
        return folder.toFile().getUsableSpace();
    }

    boolean hasRoom() {
        return free() >= margin;
    }

    /** If it does, it closes every connection. */
    void compactIfCheap() throws SQLException {
        if (file.length() <= MAX_COMPACTED_BYTES && free() >= file.length() + margin) {
            try (Connection connection = DriverManager.getConnection(url() + ";IFEXISTS=TRUE")) {
                connection.createStatement().execute("shutdown compact");
            }
        }
    }

    Refusal full() {
        return new Refusal(
                Refusal.Code.DISK_FULL,
                "the disk that holds " + folder + " is full: the head accepts no change until space is freed there");
    }

    Refusal lostCommits(long lost) {
        return damaged(
                "it lacks the last " + Counts.of(lost, "commit") + " that the head acknowledged",
                ", or remove " + markerFile() + " to go on with what is left");
    }

    private Refusal damaged(String how, String otherRemedy) {
        return Refusal.unavailable("the store " + file + " is damaged (" + how
                + "): bring a backup back with `ducc restore --force FILE`" + otherRemedy);
    }

    Refusal explain(Throwable failure) {
        List<Throwable> causes =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        Throwable root = causes.get(causes.size() - 1);
        String detail = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
        if (NO_SPACE.matcher(detail).find()) {
            return full();
        }
        boolean diskFault = root instanceof IOException && !(root instanceof EOFException);
        return !diskFault && causes.stream().anyMatch(StoreFile::showsDamage)
                ? damaged("a part of it cannot be read", "")
                : Refusal.unavailable("the store " + file + " cannot be used: " + Texts.oneLine(detail));
    }

    private static boolean showsDamage(Throwable cause) {
        return cause instanceof EOFException
                || cause instanceof JacksonException
                || (cause instanceof MVStoreException store && store.getErrorCode() == DataUtils.ERROR_FILE_CORRUPT)
                || (cause instanceof SQLException sql && sql.getErrorCode() == ErrorCode.FILE_CORRUPTED_1);
    }
}
