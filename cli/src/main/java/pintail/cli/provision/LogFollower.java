package pintail.cli.provision;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;

/** Follows a log by its name, across rotation. A log that is missing is awaited, and then read from its start. */
public final class LogFollower implements Closeable {
    private final Path file;
    private @Nullable OpenLog log;

    private LogFollower(Path file) throws IOException {
        this.file = file;
        this.log = open();
    }

    public static LogFollower fromStart(Path file) throws IOException {
        return new LogFollower(file);
    }

    /** A line that is half written by now counts as new. */
    public static LogFollower fromEnd(Path file) throws IOException {
        LogFollower follower = new LogFollower(file);
        if (follower.log != null) {
            follower.log.skipToEnd();
        }
        return follower;
    }

    /**
     * The new whole lines, without waiting. One call reads about a mebibyte at most, and leaves the rest to the next.
     */
    public List<String> poll() throws IOException {
        List<String> lines = new ArrayList<>();
        if (log != null) {
            // The writer keeps to a renamed log until it is told, so that is finished only once its successor has
            // grown.
            BasicFileAttributes named = attributes();
            boolean succeeded = named != null && named.size() > 0 && !log.is(named);
            boolean atEnd = log.read(lines);
            if (!atEnd || !succeeded) {
                return lines;
            }
            log.close();
            log = null;
        }
        log = open();
        if (log != null) {
            log.read(lines);
        }
        return lines;
    }

    private @Nullable OpenLog open() throws IOException {
        BasicFileAttributes before = attributes();
        if (before == null) {
            return null;
        } else if (!before.isRegularFile()) {
            throw Refusal.invalid(file + " is not a regular file: name the file that the DHCP server logs to");
        }
        OpenLog opened;
        try {
            opened = new OpenLog(FileChannel.open(file), before);
        } catch (NoSuchFileException rotated) {
            return null;
        }
        BasicFileAttributes after = attributes();
        if (after != null && opened.is(after)) {
            return opened;
        }
        // It was rotated meanwhile, and there is no telling which of the two is open.
        opened.close();
        return null;
    }

    private @Nullable BasicFileAttributes attributes() throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (NoSuchFileException missing) {
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        if (log != null) {
            log.close();
        }
    }
}
