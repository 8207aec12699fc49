package pintail.orchestrator.map;

import java.util.Optional;

/**
 * A module whose state is saved in the same commits as the OR map, on the writer's thread. So it never disagrees with
 * the map, whenever the head dies.
 */
public interface CommitParticipant {

    /** Drops all that it holds, and loads what is durable. */
    void restore(OrMap map);

    /**
     * Acts on a batch of changes before they are committed. Returns its own writes for that commit. It is called again
     * if the map has changed since.
     */
    Optional<Runnable> settle(OrMap map);

    /** What it settled is now durable. */
    void publish();
}
