package pintail.protocol.work;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** Where and with what a user's programs start. All of it applies only once privileges have dropped. */
public record UserContext(String workingDirectory, SortedMap<String, String> environment, int umask) {
    public UserContext {
        environment = Collections.unmodifiableSortedMap(new TreeMap<>(environment));
    }

    /** Leaves out the environment, which holds people's passwords. */
    @Override
    public String toString() {
        return "UserContext[" + workingDirectory + "]";
    }
}
