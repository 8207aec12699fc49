package pintail.system.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where a process's cgroups are, as the kernel tells it. */
public final class Cgroups {
    private Cgroups() {}

    /** Those that hold an agent's shares; none if it polls. */
    public static List<Path> ofAgent(Path agentFolder) throws IOException {
        Path ledger = agentFolder.resolve("cgroups.txt");
        return Files.exists(ledger)
                ? Files.readAllLines(ledger).stream()
                        .map(Path::of)
                        .filter(Files::exists)
                        .toList()
                : List.of();
    }

    /** This process's own cgroup in the freezer of v1, if it may make others beneath it. */
    public static Optional<Path> ownFreezer() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .map(line -> line.split(":", 3))
                .filter(fields -> fields[1].equals("freezer"))
                .map(fields -> Path.of("/sys/fs/cgroup/freezer", fields[2]))
                .filter(Files::isWritable)
                .findFirst();
    }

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
