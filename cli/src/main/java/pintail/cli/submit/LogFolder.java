package pintail.cli.submit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import pintail.cli.shell.Folders;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.WorkFolder;

/** A work's {@link WorkFolder}, found and claimed as its processes will. */
public final class LogFolder {
    private LogFolder() {}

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
    public static Path claim(WorkView work) throws IOException {
        Path folder = of(work);
        if (isMarkedAs(folder, work.uuid())) {
            return folder;
        }
        Path draft = Files.createDirectories(folder.resolveSibling(".claim-" + work.uuid()));
        Files.writeString(draft.resolve(WorkFolder.MARKER), work.uuid() + "\n");
        try {
            return Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException taken) {
            Folders.removeTree(draft);
            if (!Files.exists(folder)) {
                throw taken;
            }
            return claim(work);
        }
    }

    private static boolean isMarkedAs(Path folder, UUID work) {
        try {
            return Files.readString(folder.resolve(WorkFolder.MARKER)).strip().equals(work.toString());
        } catch (IOException unmarked) {
            return false;
        }
    }
}
