package pintail.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What keeps other users from a cluster that root runs. */
final class Obstacles {
    private Obstacles() {}

    /** One warning for each folder or file that is in the way. */
    static List<String> find(Path socket, Path jar, Path java) throws IOException {
        Map<Path, List<String>> blocked = new LinkedHashMap<>();
        note(blocked, socket, PosixFilePermission.OTHERS_WRITE, "the head's socket");
        note(blocked, jar, PosixFilePermission.OTHERS_READ, "Pintail's jars");
        note(blocked, java, PosixFilePermission.OTHERS_EXECUTE, "java");
        return blocked.entrySet().stream()
                .map(entry -> "other users cannot run work here: " + entry.getKey()
                        + " is closed to them, so they cannot reach " + String.join(" or ", entry.getValue()))
                .toList();
    }

    private static void note(Map<Path, List<String>> blocked, Path file, PosixFilePermission need, String what)
            throws IOException {
        Path real = file.toRealPath();
        Path outermost = Files.getPosixFilePermissions(real).contains(need) ? null : real;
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
