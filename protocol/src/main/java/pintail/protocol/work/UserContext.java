package pintail.protocol.work;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Where and with what a user's programs start. All of it applies only once privileges have dropped.
 *
 * @param unlogged whether their output goes to no log
 */
public record UserContext(String workingDirectory, SortedMap<String, String> environment, int umask, boolean unlogged) {
    /** Holds the path of a share's log, up to the {@code -PID.log} that ends it. */
    public static final String LOG_PREFIX_VARIABLE = "DUCC_PROCESS_LOG_PREFIX";

    public UserContext {
        environment = Collections.unmodifiableSortedMap(new TreeMap<>(environment));
    }

    public UserContext with(SortedMap<String, String> changed) {
        return new UserContext(workingDirectory, changed, umask, unlogged);
    }

    /** Leaves out the environment, which holds people's passwords. */
    @Override
    public String toString() {
        return "UserContext[" + workingDirectory + "]";
    }
}
