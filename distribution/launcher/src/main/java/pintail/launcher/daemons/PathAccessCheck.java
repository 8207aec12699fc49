package pintail.launcher.daemons;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the file permissions that keep other users from using a cluster that root runs. */
public final class PathAccessCheck {
    private PathAccessCheck() {}

    /** A folder or file that is in the way, and what lies behind it. */
    public record Obstacle(Path path, List<String> hidden) {
        @Override
        public String toString() {
            return "other users cannot run work here: " + path + " is closed to them, so they cannot reach "
                    + String.join(" or ", hidden);
        }
    }

    /** Of a file that does not exist yet, only the folders that do exist above it count. */
    static List<Obstacle> between(Path socket, Path jar, Path java) throws IOException {
        Map<Path, List<String>> blocked = new LinkedHashMap<>();
        note(blocked, socket, PosixFilePermission.OTHERS_WRITE, "the head's socket");
        note(blocked, jar, PosixFilePermission.OTHERS_READ, "Pintail's jars");
        note(blocked, java, PosixFilePermission.OTHERS_EXECUTE, "java");
        return blocked.entrySet().stream()
                .map(entry -> new Obstacle(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static void note(Map<Path, List<String>> blocked, Path file, PosixFilePermission need, String what)
            throws IOException {
        Path real = LocalDiagnostics.nearestExisting(file).toRealPath();
        PosixFilePermission needed = Files.exists(file) ? need : PosixFilePermission.OTHERS_EXECUTE;
        Path outermost = Files.getPosixFilePermissions(real).contains(needed) ? null : real;
        for (Path folder = real.getParent(); folder != null; folder = folder.getParent()) {
            if (!Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_EXECUTE)) {
                outermost = folder;
            }
        }
        if (outermost != null) {
            blocked.computeIfAbsent(outermost, path -> new ArrayList<>()).add(what);
        }
    }
}
