package pintail.agent.launch;

import java.util.HashMap;
import java.util.Map;
import pintail.protocol.node.Launch;
import pintail.protocol.work.UserContext;

/** The variables by which enter.sh checks a share's folders, and finds or makes its log folder. */
final class LaunchFolders {
    private LaunchFolders() {}

    static Map<String, String> variables(Launch launch) {
        UserContext context = launch.context();
        Map<String, String> variables = new HashMap<>();
        variables.put("LOG_UMASK", Integer.toOctalString(context.logUmask() & 0777));
        // The parent of an instance's log folder is its service's, which is as private as the logs.
        variables.put("LOG_PARENT_IS_OWN", launch.payload() instanceof Launch.Instance ? "true" : "");
        return variables;
    }
}
