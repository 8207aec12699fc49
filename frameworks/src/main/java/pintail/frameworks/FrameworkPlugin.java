package pintail.frameworks;

import java.util.List;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.work.FrameworkType;

/**
 * Hosts one type of framework: applications, YARN or Mesos. All its methods run on the writer's thread, so they never
 * wait and never throw.
 */
public interface FrameworkPlugin {
    FrameworkType type();

    /**
     * Drops all that it holds, and loads what is durable: at the start, and after a commit has failed. Work may have
     * been ended and pruned meanwhile.
     */
    void restore(FrameworkContext context);

    /**
     * One of its frameworks has changed, or these of its shares have, whoever changed them. What it does in answer is
     * part of the same commit, and may bring another call. Offers that have ended leave the map with this commit.
     */
    void changed(FrameworkContext context, Work framework, List<WorkProcess> shares);

    /** Whether it has deadlines to watch. This alone is asked on another thread. */
    boolean wantsTicks();

    /** A few times a second, while it wants that. */
    void tick(FrameworkContext context);
}
