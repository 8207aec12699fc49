package pintail.agent.inventory;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.agent.enforce.Enforcer;
import pintail.agent.enforce.OwnCgroups;
import pintail.agent.launch.Scratch;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.Inventory;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;
import pintail.transport.process.KernelFiles;

/** What the whole machine has, as far as the agent may use it. */
public record Machine(long memoryBytes, long milliCpus, long diskBytes, String arch) {

    public static Machine measure(AgentConfig config) {
        long installed = KernelFiles.field(KernelFiles.read(Path.of("/proc/meminfo")), "MemTotal:") * Sizes.KIB;
        return new Machine(
                Math.min(installed, OwnCgroups.forShares(config).memoryLimit()),
                Runtime.getRuntime().availableProcessors() * Cpus.ONE,
                // In whole GB, so that a restart does not find a slightly different node.
                Scratch.parent().toFile().getUsableSpace() / Sizes.GIB * Sizes.GIB,
                System.getProperty("os.arch"));
    }

    /** One node's part of the machine. */
    public Inventory inventory(AgentConfig config, Enforcer enforcer, @Nullable UserName onlyUser) {
        List<String> gpus = Gpus.ofNode(config, System.getenv("CUDA_VISIBLE_DEVICES"), Gpus::installed);
        int nodes = config.nodesOnMachine();
        SortedMap<String, Long> capacity = new TreeMap<>(Map.of(
                Resources.MEMORY,
                memoryBytes / nodes,
                Resources.CPUS,
                // CPUs are a weight and not a cap, and a node with less than one would fit no work of the default size.
                Math.max(Cpus.ONE, milliCpus / nodes),
                Resources.GPUS,
                (long) gpus.size(),
                Resources.DISK,
                diskBytes / nodes));
        capacity.putAll(config.capacity());
        SortedMap<String, String> attributes = new TreeMap<>(Map.of("arch", arch, "os", "linux"));
        attributes.putAll(config.attributes());
        return new Inventory(new Resources(capacity), gpus, attributes, enforcer.kind(), onlyUser, enforcer.note());
    }
}
