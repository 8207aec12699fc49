package pintail.jobdriver.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import pintail.jobdriver.journal.LogFolder;
import pintail.jobdriver.journal.LogPermissions;
import pintail.protocol.files.LogNotes;
import pintail.protocol.work.FolderProof;
import pintail.protocol.work.WorkFolder;

/** Finds or makes the log folder of work that has had no process, by the same rule as the agent's enter.sh. */
final class FolderClaim {
    private FolderClaim() {}

    static Path claim(UUID work, LogNotes.Place place) throws IOException {
        Path first = Path.of(place.folder());
        Path parent = requireNonNull(first.getParent());
        // The work may have failed for want of this very folder.
        if (first.startsWith(place.workingFolder()) && !Files.isDirectory(Path.of(place.workingFolder()))) {
            throw new NoSuchFileException(place.workingFolder());
        }
        FolderProof.Folder seen = place.proof().logs();
        if (seen != null && !FolderProofCheck.matches(seen, place.proof().takenMillis())) {
            throw new IOException(FolderProof.mismatch("log folder", seen));
        }
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent, LogPermissions.masked(0777, place.umask()));
        }
        for (int number = 1; ; number++) {
            Path folder = number == 1 ? first : Path.of(first + "." + number);
            if (!Files.exists(folder, NOFOLLOW_LINKS)) {
                tryToMake(folder, work, place.logUmask());
            }
            if (belongsTo(work, folder)) {
                return folder;
            }
        }
    }

    /** A folder appears by one rename with its marker inside, so all who race for it come to the same one. */
    private static void tryToMake(Path folder, UUID work, int umask) throws IOException {
        Path draft = Files.createDirectory(
                folder.resolveSibling(".claim-" + UUID.randomUUID()), LogPermissions.masked(0777, umask));
        Path marker = draft.resolve(WorkFolder.MARKER);
        try {
            Files.writeString(Files.createFile(marker, LogPermissions.masked(0666, umask)), work + "\n");
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            Files.deleteIfExists(marker);
            Files.delete(draft);
            if (!Files.exists(folder, NOFOLLOW_LINKS)) {
                throw failure;
            }
        }
    }

    private static boolean belongsTo(UUID work, Path folder) throws IOException {
        Path marker = folder.resolve(WorkFolder.MARKER);
        return Files.isRegularFile(marker)
                && Files.isReadable(marker)
                && LogFolder.markerIn(folder).equals(work.toString());
    }
}
