package pintail.protocol.work;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;

/**
 * The inode numbers of a work's folders as the submitter saw them, so that a node can tell them from its own folders of
 * the same name. A file server gives all its clients the same inode numbers, and reading them needs no right to write.
 *
 * @param takenMillis since 1970; a folder that was replaced after that has another number on every node
 * @param logs the parent of the log folder
 */
public record FolderProof(
        long takenMillis,
        @Nullable Folder working,
        @Nullable Folder logs) {
    public static final FolderProof NONE = new FolderProof(0, null, null);

    /** With the value {@code off}, {@code ducc} sends no proof. */
    public static final String VARIABLE = "DUCC_FOLDER_PROOF";

    /** Stands for the inode number of a folder that did not exist yet. */
    public static final String ABSENT = "-";

    /** The starts of the names of file system types whose inode numbers may differ from one client to another. */
    public static final List<String> UNNUMBERED_TYPES = List.of("fuse", "cifs", "smb", "v9fs", "9p", "virtiofs");

    /** {@code inodes} are those of the folder and then of each one above it, as far as they are on one file system. */
    public record Folder(String path, List<String> inodes) {
        public Folder {
            if (path == null
                    || !path.startsWith("/")
                    || path.contains("\0")
                    || inodes == null
                    || inodes.isEmpty()
                    || !inodes.stream().allMatch(inode -> inode != null && inode.matches("-|\\d{1,20}"))) {
                throw Refusal.invalid("each folder needs an absolute path and a list of inode numbers");
            }
        }
    }

    /** Leaves out what is about other folders, as after a retry or a change that names new ones. */
    public FolderProof about(String workingFolder, String logParent) {
        return new FolderProof(
                takenMillis,
                working != null && working.path.equals(workingFolder) ? working : null,
                logs != null && logs.path.equals(logParent) ? logs : null);
    }

    /** For a launch's failure. */
    public static String mismatch(String what, Folder folder) {
        return what + " " + folder.path + " is not the one that the submitter saw: its file system is not shared";
    }
}
