package pintail.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;
import pintail.cli.shell.Folders;
import pintail.logfolder.LogFolderClaim;
import pintail.logfolder.LogPermissions;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.UserContext;

/** A work's log folder as a command sees it, before any process of the work has started. */
public final class LocalLogFolder {
    private LocalLogFolder() {}

    /** The head opens no user's path, so until a process starts it cannot know that an older folder has the name. */
    static Path of(WorkView work) {
        Path first = Path.of(work.spec().logDirectory());
        try {
            return LogFolderClaim.find(first, work.spec().uuid());
        } catch (IOException unreadable) {
            return first;
        }
    }

    public static Path claim(WorkView work, int umask) throws IOException {
        Path first = Path.of(work.spec().logDirectory());
        Folders.create(requireNonNull(first.getParent()));
        return LogFolderClaim.claim(first, work.spec().uuid(), umask);
    }

    /** The umask for the log folder of work that has this environment. The head has checked its form. */
    public static int umaskFor(Map<String, String> environment) {
        String given = environment.getOrDefault(UserContext.UMASK_VARIABLE, "").strip();
        return given.isEmpty() ? UserContext.PRIVATE_UMASK : Integer.parseInt(given, 8);
    }

    /** Only the folder itself gets the umask, since its parents may hold the logs of other work. */
    public static Path create(Path folder, int umask) throws IOException {
        Folders.create(requireNonNull(folder.getParent()));
        return Files.createDirectories(folder, LogPermissions.masked(0777, umask));
    }

    /** Writes a file that is no more open than its folder. */
    public static void write(Path file, String text) throws IOException {
        try (SeekableByteChannel out = Files.newByteChannel(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE),
                LogPermissions.forFileIn(file.resolveSibling(".")))) {
            Channels.newOutputStream(out).write(text.getBytes(UTF_8));
        }
    }
}
