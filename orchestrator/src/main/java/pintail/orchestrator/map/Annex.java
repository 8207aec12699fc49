package pintail.orchestrator.map;

import java.util.Optional;

/**
 * State that another module keeps beside the OR map: on the writer's thread, and in the same commits. So it never
 * disagrees with the map, whenever the head dies.
 */
public interface Annex {
    Annex NONE = new Annex() {
        @Override
        public void restore(OrMap map) {}

        @Override
        public Optional<Runnable> settle(OrMap map) {
            return Optional.empty();
        }

        @Override
        public void publish() {}
    };

    /** Drops all that it holds, and loads what is durable. */
    void restore(OrMap map);

    /** Acts on a batch of changes before they are committed. Returns its own writes for that commit. */
    Optional<Runnable> settle(OrMap map);

    /** What it settled is now durable. */
    void publish();
}
