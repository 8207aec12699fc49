package pintail.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import pintail.cli.shell.Folders;
import pintail.protocol.api.WorkView;
import pintail.protocol.files.FileModes;
import pintail.protocol.work.UserContext;
import pintail.protocol.work.WorkFolder;

/** A work's {@link WorkFolder}, found and claimed as its processes will. */
public final class LocalLogFolder {
    private LocalLogFolder() {}

    /** The head opens no user's path, so until a process starts it cannot know that an older folder has the name. */
    static Path of(WorkView work) {
        Path folder = Path.of(work.logDirectory());
        for (int number = 2;
                Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && !isMarkedAs(folder, work.uuid());
                number++) {
            folder = Path.of(work.logDirectory() + "." + number);
        }
        return folder;
    }

    /** The folder appears by one rename with its marker inside, so a process that races for it comes to the same one. */
    public static Path claim(WorkView work, int umask) throws IOException {
        Path folder = of(work);
        if (isMarkedAs(folder, work.uuid())) {
            return folder;
        }
        Path draft = create(folder.resolveSibling(".claim-" + work.uuid()), umask);
        write(draft.resolve(WorkFolder.MARKER), work.uuid() + "\n");
        try {
            return Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException taken) {
            Folders.removeTree(draft);
            if (!Files.exists(folder)) {
                throw taken;
            }
            return claim(work, umask);
        }
    }

    /** The umask for the log folder of work that has this environment. The head has checked its form. */
    public static int umaskFor(Map<String, String> environment) {
        String given = environment.getOrDefault(UserContext.UMASK_VARIABLE, "").strip();
        return given.isEmpty() ? UserContext.PRIVATE_UMASK : Integer.parseInt(given, 8);
    }

    /** Only the folder itself gets the umask, since its parents may hold the logs of other work. */
    public static Path create(Path folder, int umask) throws IOException {
        Folders.create(requireNonNull(folder.getParent()));
        return Files.createDirectories(folder, withMode(FileModes.symbolic(0777, umask)));
    }

    /** Writes a file that is no more open than its folder. */
    public static void write(Path file, String text) throws IOException {
        String ofFolder = PosixFilePermissions.toString(Files.getPosixFilePermissions(file.resolveSibling(".")));
        try (SeekableByteChannel out = Files.newByteChannel(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE),
                withMode(ofFolder.replace('x', '-')))) {
            Channels.newOutputStream(out).write(text.getBytes(UTF_8));
        }
    }

    private static FileAttribute<?> withMode(String symbolic) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(symbolic));
    }

    private static boolean isMarkedAs(Path folder, UUID work) {
        try {
            return Files.readString(folder.resolve(WorkFolder.MARKER)).strip().equals(work.toString());
        } catch (IOException unmarked) {
            return false;
        }
    }
}
