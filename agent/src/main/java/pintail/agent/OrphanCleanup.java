package pintail.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import pintail.agent.enforce.CreatedCgroups;
import pintail.agent.runner.Runners;
import pintail.agent.share.ShareStore;
import pintail.agent.share.Shares;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.transport.process.ProcessId;

/** Kills the processes and removes the cgroups of an agent that has gone for good. */
final class OrphanCleanup {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private OrphanCleanup() {}

    static void run(Path folder, NodeName node) throws IOException, InterruptedException {
        List<ShareId> survivors;
        List<ProcessId> killed;
        try (Runners runners = new Runners(folder, null, Runners.Timeouts.DEFAULT)) {
            survivors = Shares.sweep(node, new ShareStore(folder), runners, TIMEOUT);
            killed = runners.killAll();
        }
        if (!survivors.isEmpty()) {
            throw new IOException("SIGKILL has not ended the shares " + survivors + " on node " + node);
        }
        CreatedCgroups cgroups = new CreatedCgroups(folder);
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (killed.stream().anyMatch(ProcessId::alive) && System.nanoTime() - deadline < 0) {
            Thread.sleep(10);
        }
        for (List<Path> left = cgroups.removeAll(); !left.isEmpty(); left = cgroups.removeAll()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("cannot remove the cgroups " + left);
            }
            Thread.sleep(10);
        }
    }
}
