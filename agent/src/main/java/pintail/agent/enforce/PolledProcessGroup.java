package pintail.agent.enforce;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.units.Sizes;
import pintail.transport.process.KernelFiles;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessStat;
import pintail.transport.process.ProcessTable;
import pintail.transport.process.ProcessTree;

/** Measures a share by reading /proc. Memory is what the kernel could not drop: anonymous, shared and swapped pages. */
final class PolledProcessGroup implements ProcessGroup {
    private final ProcessTree tree;
    private long memoryLimit;
    private boolean exceeded;
    private long seenAt = System.nanoTime();
    private Set<ProcessId> previous = Set.of();
    private ShareStatus.Usage usage = ShareStatus.Usage.NONE;

    PolledProcessGroup(ProcessTree tree, long memoryLimit) {
        this.tree = tree;
        this.memoryLimit = memoryLimit;
    }

    @Override
    public void startedAs(long pid) {
        tree.addSession(pid);
        seenAt = System.nanoTime();
    }

    @Override
    public Optional<ShareStatus.End> outOfMemory() {
        var unused = usage();
        return exceeded ? Optional.of(ProcessGroup.overLimit(memoryLimit)) : Optional.empty();
    }

    @Override
    public boolean resize(Launch.Limits limits) {
        boolean fits =
                members().stream().mapToLong(PolledProcessGroup::proportional).sum() <= limits.memoryBytes();
        memoryLimit = fits ? limits.memoryBytes() : memoryLimit;
        return fits;
    }

    @Override
    public ShareStatus.Usage usage() {
        ProcessTable table = ProcessTable.recent();
        if (table.nanos() - seenAt > 0) {
            measure(look(table));
        }
        return usage;
    }

    private void measure(List<ProcessStat> members) {
        List<ProcessId> ids = members.stream().map(ProcessStat::id).toList();
        long memory = ids.stream().mapToLong(PolledProcessGroup::resident).sum();
        if (memory > memoryLimit) {
            // Before a kill, pay for the count that divides shared pages. It leaves out newcomers, because between
            // vfork and exec a child shows all its parent's memory as its own.
            memory = ids.stream()
                    .filter(previous::contains)
                    .mapToLong(PolledProcessGroup::proportional)
                    .sum();
        }
        exceeded |= memory > memoryLimit;
        previous = Set.copyOf(ids);
        long cpu = members.stream().mapToLong(ProcessStat::cpuMillis).sum();
        usage = new ShareStatus.Usage(
                memory,
                Math.max(memory, usage.peakMemoryBytes()),
                Math.max(cpu, usage.cpuMillis()),
                /* waitsForFiles= */ false);
    }

    @Override
    public List<ProcessId> members() {
        return look(ProcessTable.scan()).stream().map(ProcessStat::id).toList();
    }

    @Override
    public boolean kill() {
        List<ProcessId> members = members();
        if (members.isEmpty()) {
            // A pass can miss a process that forks and exits just as it goes by.
            members = members();
        }
        members.forEach(ProcessId::kill);
        return members.isEmpty();
    }

    private List<ProcessStat> look(ProcessTable table) {
        seenAt = table.nanos();
        return tree.membersIn(table);
    }

    private static long resident(ProcessId process) {
        return bytes(process.peek("status"), "RssAnon:", "RssShmem:", "VmSwap:");
    }

    private static long proportional(ProcessId process) {
        String rollup = process.peek("smaps_rollup");
        return rollup.contains("Pss_Anon:") ? bytes(rollup, "Pss_Anon:", "Pss_Shmem:", "SwapPss:") : resident(process);
    }

    private static long bytes(String text, String... keys) {
        return Stream.of(keys).mapToLong(key -> KernelFiles.field(text, key)).sum() * Sizes.KIB;
    }
}
