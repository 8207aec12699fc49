package pintail.logfolder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** The permissions with which a log folder and Pintail's files in it are created. */
public final class LogPermissions {
    private LogPermissions() {}

    /** What a umask leaves of a mode. A JVM cannot change its own umask, and a runner has none. */
    public static FileAttribute<?> masked(int mode, int umask) {
        StringBuilder symbolic = new StringBuilder();
        for (int place = 0; place < 9; place++) {
            symbolic.append((mode & ~umask & (0400 >> place)) == 0 ? '-' : "rwx".charAt(place % 3));
        }
        return of(symbolic.toString());
    }

    /** The number that {@code chmod} would take. */
    public static int modeOf(Set<PosixFilePermission> permissions) {
        return Integer.parseInt(
                PosixFilePermissions.toString(permissions)
                        .replaceAll("[rwx]", "1")
                        .replace('-', '0'),
                2);
    }

    /** No more open than the folder.  */
    public static FileAttribute<?> forFileIn(Path folder) throws IOException {
        return of(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder))
                .replace('x', '-'));
    }

    private static FileAttribute<?> of(String symbolic) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(symbolic));
    }
}
