package pintail.system.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where a process's cgroups are, as the kernel tells it. */
public final class Cgroups {
    private Cgroups() {}

    /** The folders of the cgroups that Pintail made for this process. */
    public static List<Path> of(long pid) throws IOException {
        Path mounts = Path.of("/sys/fs/cgroup");
        return Files.readAllLines(Path.of("/proc/" + pid + "/cgroup")).stream()
                .map(line -> line.split(":", 3))
                .filter(fields -> fields[2].contains("/pintail-"))
                .map(fields -> mounts.resolve(fields[1]).resolve(fields[2].substring(1)))
                .toList();
    }
}
