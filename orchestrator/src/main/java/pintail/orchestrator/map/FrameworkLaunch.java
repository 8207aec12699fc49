package pintail.orchestrator.map;

import java.util.List;
import java.util.SortedMap;
import pintail.protocol.work.Fetch;
import pintail.protocol.work.Program;

/**
 * A program that a framework runs in one of its shares, in a sandbox of its own. Its variables add to the framework's.
 */
public record FrameworkLaunch(Program program, SortedMap<String, String> environment, List<Fetch> fetches) {
    /** Leaves out the environment, which holds tokens. */
    @Override
    public String toString() {
        return "FrameworkLaunch[" + program + "]";
    }
}
