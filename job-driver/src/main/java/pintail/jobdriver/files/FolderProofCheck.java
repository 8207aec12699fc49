package pintail.jobdriver.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import pintail.protocol.work.FolderProof;

/** Tells whether this node sees the folder that a submitter saw, by the same rule as the agent's enter.sh. */
final class FolderProofCheck {
    private FolderProofCheck() {}

    static boolean matches(FolderProof.Folder seen, long takenMillis) throws IOException {
        Path step = Path.of(seen.path());
        Path below = null;
        for (String inode : seen.inodes()) {
            if (step != null && !inode.equals(FolderProof.ABSENT)) {
                if (Files.exists(step)
                        && Long.toUnsignedString((Long) Files.getAttribute(step, "unix:ino"))
                                .equals(inode)) {
                    if (below == null || replacedSince(takenMillis, step.resolve("."), below)) {
                        return true;
                    }
                    break;
                }
                below = step;
            }
            step = step == null ? null : step.getParent();
        }
        Path nearest = Path.of(seen.path());
        while (!Files.exists(nearest)) {
            nearest = requireNonNull(nearest.getParent());
        }
        return FolderProof.UNNUMBERED_TYPES.stream()
                .anyMatch(Files.getFileStore(nearest).type()::startsWith);
    }

    /** Whether an entry of a folder was removed or replaced, which a mount that hides it is not. */
    private static boolean replacedSince(long millis, Path folder, Path entry) throws IOException {
        return changedSince(millis, folder)
                && (Files.notExists(entry, NOFOLLOW_LINKS)
                        || (changedSince(millis, entry)
                                && Files.getAttribute(entry, "unix:dev", NOFOLLOW_LINKS)
                                        .equals(Files.getAttribute(folder, "unix:dev"))));
    }

    private static boolean changedSince(long millis, Path path) throws IOException {
        return ((FileTime) Files.getAttribute(path, "unix:ctime", NOFOLLOW_LINKS)).toMillis() >= millis;
    }
}
