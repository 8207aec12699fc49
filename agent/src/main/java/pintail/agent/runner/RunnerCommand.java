package pintail.agent.runner;

import java.util.List;
import java.util.Optional;

/** How a runner is started. */
public interface RunnerCommand {
    List<String> words();

    /** Changes with an upgrade of Pintail or of Java. A runner of another version gets no new shares. */
    String version();

    /** Why none can start, if that is so. */
    default Optional<String> fault() {
        return Optional.empty();
    }
}
