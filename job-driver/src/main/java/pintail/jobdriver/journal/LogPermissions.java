package pintail.jobdriver.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import pintail.protocol.files.FileModes;

/** The permissions with which a log folder and Pintail's files in it are created. */
public final class LogPermissions {
    private LogPermissions() {}

    /** For the file helper, which serves all of a user's work and so runs with no umask of its own. */
    public static FileAttribute<?> masked(int mode, int umask) {
        return of(FileModes.symbolic(mode, umask));
    }

    /** No more open than the folder. A driver keeps the user's umask, since their programs inherit it. */
    public static FileAttribute<?> forFileIn(Path folder) throws IOException {
        return of(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder))
                .replace('x', '-'));
    }

    private static FileAttribute<?> of(String symbolic) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(symbolic));
    }
}
