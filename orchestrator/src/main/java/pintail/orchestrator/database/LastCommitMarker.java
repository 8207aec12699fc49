package pintail.orchestrator.database;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * The number of the last acknowledged commit, kept beside the database. H2 opens a file that has been cut short or
 * emptied as an older or a new database, and says nothing. The number is written after the commit is synced, and is
 * not synced itself, so it may be behind but never ahead.
 */
final class LastCommitMarker implements AutoCloseable {
    private final RandomAccessFile file;

    LastCommitMarker(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        // Takes its block now, so that noting a commit needs no space.
        note(last());
    }

    synchronized long last() throws IOException {
        file.seek(0);
        return file.length() < Long.BYTES ? 0 : file.readLong();
    }

    synchronized void note(long commit) throws IOException {
        file.seek(0);
        file.write(ByteBuffer.allocate(Long.BYTES).putLong(commit).array());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
