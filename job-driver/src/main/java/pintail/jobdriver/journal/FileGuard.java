package pintail.jobdriver.journal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Notices when a spool or an earlier segment that a running job relies on is removed, truncated or replaced. */
public final class FileGuard {
    /** Covers the UUIDs in a header. */
    private static final int START_BYTES = 128;

    private final Path file;
    private final long size;
    private final byte[] start;
    private FileTime modified;

    /** Takes the file as it is now. It may grow, as the segment of a superseded driver does. */
    public FileGuard(Path file) throws IOException {
        this.file = file;
        modified = Files.getLastModifiedTime(file);
        size = Files.size(file);
        start = readStart();
    }

    public void verify() throws IOException {
        BasicFileAttributes now = attributesOf(file);
        if (now != null && now.size() < size) {
            throw changed(file, "truncated");
        }
        if (now != null && !now.lastModifiedTime().equals(modified)) {
            if (!Arrays.equals(start, readStart())) {
                throw changed(file, "replaced");
            }
            modified = now.lastModifiedTime();
        }
    }

    private byte[] readStart() throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            return content.readNBytes((int) Math.min(size, START_BYTES));
        }
    }

    /** Null if the file system cannot tell just now, which is no sign of a loss. */
    static @Nullable BasicFileAttributes attributesOf(Path file) throws DamageException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (NoSuchFileException gone) {
            throw changed(file, "removed or renamed");
        } catch (IOException unavailable) {
            return null;
        }
    }

    static DamageException changed(Path file, String how) {
        return new DamageException(file + " was " + how + " while the job ran");
    }
}
