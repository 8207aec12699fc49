package pintail.agent.inventory;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.agent.enforce.Enforcer;
import pintail.agent.enforce.OwnCgroups;
import pintail.agent.launch.ScratchFolder;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.Inventory;
import pintail.protocol.state.Setting;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;
import pintail.transport.process.KernelFiles;

/**
 * What the whole machine has, as far as work may use it. {@code note} is a remark on that for administrators, or empty.
 */
public record MachineResources(long memoryBytes, long milliCpus, long diskBytes, String arch, String note) {
    public static MachineResources measure(AgentConfig config) throws IOException {
        long installed = KernelFiles.field(KernelFiles.read(Path.of("/proc/meminfo")), "MemTotal:") * Sizes.KIB;
        Path scratch = ScratchFolder.parent(config);
        return new MachineResources(
                memoryForWork(
                        installed,
                        OwnCgroups.forShares(config).memoryLimit(),
                        OwnCgroups.find().memoryLimit()),
                Runtime.getRuntime().availableProcessors() * Cpus.ONE,
                // In whole GB, so that a restart does not find a slightly different node.
                scratch.toFile().getUsableSpace() / Sizes.GIB * Sizes.GIB,
                System.getProperty("os.arch"),
                config.scratch().isEmpty() && ScratchFolder.isInMemory(scratch)
                        ? "scratch files count as memory, since " + scratch + " is not on a disk: set "
                                + Setting.SCRATCH_FOLDER.key()
                        : "");
    }

    /**
     * A cgroup's limit that binds the shares and not the agent was meant for work alone, so nothing is kept back from
     * it.
     */
    static long memoryForWork(long installed, long limitOfShares, long limitOfAgent) {
        return Math.min(
                lessReserve(installed), limitOfShares == limitOfAgent ? lessReserve(limitOfShares) : limitOfShares);
    }

    /** The kernel, the system's services and the daemons get 1G, runners 256M, and all 2%; but at most a quarter. */
    private static long lessReserve(long bytes) {
        return (bytes - Math.min(bytes / 4, Sizes.GIB + 256 * Sizes.MIB + bytes / 50)) / Sizes.MIB * Sizes.MIB;
    }

    /** One node's part of the machine, without its {@link Gpus}. */
    public Inventory inventory(AgentConfig config, Enforcer enforcer, @Nullable UserName onlyUser) {
        int nodes = config.nodesOnMachine();
        SortedMap<String, Long> capacity = new TreeMap<>(Map.of(
                Resources.MEMORY,
                memoryBytes / nodes,
                Resources.CPUS,
                // CPUs are a weight and not a cap, and a node with less than one would fit no work of the default size.
                Math.max(Cpus.ONE, milliCpus / nodes),
                Resources.DISK,
                diskBytes / nodes));
        capacity.putAll(config.capacity());
        SortedMap<String, String> attributes = new TreeMap<>(Map.of("arch", arch, "os", "linux"));
        attributes.putAll(config.attributes());
        return new Inventory(
                        new Resources(capacity), List.of(), attributes, enforcer.kind(), onlyUser, enforcer.note(), "")
                .withNote(note);
    }
}
