package pintail.logfolder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** The permissions with which a log folder and Pintail's files in it are created. */
public final class LogPermissions {
    private LogPermissions() {}

    /** What a umask leaves of a mode. A JVM cannot change its own umask, and the file helper runs with none. */
    public static FileAttribute<?> masked(int mode, int umask) {
        StringBuilder symbolic = new StringBuilder();
        for (int place = 0; place < 9; place++) {
            symbolic.append((mode & ~umask & (0400 >> place)) == 0 ? '-' : "rwx".charAt(place % 3));
        }
        return of(symbolic.toString());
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
