package pintail.agent.enforce;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import pintail.protocol.ShareId;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.units.Cpus;
import pintail.transport.process.KernelFiles;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessStat;

/** Operations that are the same in both versions of cgroups. A share of root's may have made cgroups inside its own. */
final class Cgroups {
    /** The work is not to blame, so its share counts as lost. */
    static final ShareStatus.End NODE_OUT_OF_MEMORY = new ShareStatus.End(
            ShareStatus.Cause.LOST, null, "killed within its memory limit, because the node ran out of memory");
    /** The kernel's least weight would starve a share that reserves no CPU. */
    private static final long MIN_MILLI_CPUS = 100;

    private Cgroups() {}

    static long weight(Launch.Limits limits, long perCpu, long most) {
        return Math.min(most, Math.max(MIN_MILLI_CPUS, limits.milliCpus()) * perCpu / Cpus.ONE);
    }

    /** For controls that depend on the kernel's age or build. */
    static void writeIfPresent(Path file, Object value) throws IOException {
        if (Files.exists(file)) {
            KernelFiles.write(file, value);
        }
    }

    static List<Path> children(Path cgroup) {
        if (!hasChildren(cgroup)) {
            return List.of();
        }
        File[] folders = cgroup.toFile().listFiles(File::isDirectory);
        return folders == null
                ? List.of()
                : Stream.of(folders).map(File::toPath).toList();
    }

    /** Each folder in a cgroup is a link to it, so this spares a look at each of its files. */
    private static boolean hasChildren(Path cgroup) {
        try {
            return (int) Files.getAttribute(cgroup, "unix:nlink") != 2;
        } catch (IOException gone) {
            return false;
        }
    }

    static List<ShareId> sharesIn(Path parent) {
        return children(parent).stream()
                .map(cgroup -> cgroup.getFileName().toString())
                .filter(name -> name.matches("\\d{1,18}\\.\\d{1,9}"))
                .map(ShareId::parse)
                .toList();
    }

    static Set<Long> pids(Path cgroup) {
        Set<Long> pids = new LinkedHashSet<>();
        KernelFiles.read(cgroup.resolve("cgroup.procs"))
                .lines()
                .map(Long::valueOf)
                .forEach(pids::add);
        children(cgroup).forEach(child -> pids.addAll(pids(child)));
        return pids;
    }

    static List<ProcessId> members(Path cgroup) {
        Set<Long> pids = pids(cgroup);
        if (pids.isEmpty()) {
            return List.of();
        }
        List<ProcessId> listed = pids.stream()
                .flatMap(pid -> ProcessStat.of(pid).stream())
                .map(ProcessStat::id)
                .toList();
        // A pid may have passed to another process between the listing and the look at /proc.
        Set<Long> still = pids(cgroup);
        return listed.stream().filter(process -> still.contains(process.pid())).toList();
    }

    /** Forbids forks first, so that none outruns the kill. Unlike freezing, that needs no undoing after a crash. */
    static boolean kill(Path pidsCgroup) throws IOException {
        if (pids(pidsCgroup).isEmpty()) {
            return true;
        }
        KernelFiles.write(pidsCgroup.resolve("pids.max"), 0);
        writeIfPresent(pidsCgroup.resolve("cgroup.kill"), 1);
        members(pidsCgroup).forEach(ProcessId::kill);
        return false;
    }

    /** Returns whether the cgroup is gone. The kernel keeps one that has processes or children. */
    static boolean removeIfEmpty(Path cgroup) {
        return cgroup.toFile().delete() || !Files.exists(cgroup);
    }

    static boolean removeTree(Path cgroup) {
        if (removeIfEmpty(cgroup)) {
            return true;
        }
        children(cgroup).forEach(Cgroups::removeTree);
        return removeIfEmpty(cgroup);
    }
}
