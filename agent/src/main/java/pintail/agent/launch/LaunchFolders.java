package pintail.agent.launch;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.node.Launch;
import pintail.protocol.work.FolderProof;
import pintail.protocol.work.UserContext;

/** The variables by which enter.sh checks a share's folders, and finds or makes its log folder. */
final class LaunchFolders {
    private LaunchFolders() {}

    static Map<String, String> variables(Launch launch) {
        UserContext context = launch.context();
        Map<String, String> variables = new HashMap<>();
        variables.put("LOG_UMASK", Integer.toOctalString(context.logUmask() & 0777));
        variables.put("PROOF_TAKEN", Long.toString(context.proof().takenMillis()));
        variables.put("UNNUMBERED_TYPES", String.join(" ", FolderProof.UNNUMBERED_TYPES));
        put(variables, "WORKING", "working folder", context.proof().working());
        put(variables, "LOGS", "log folder", context.proof().logs());
        return variables;
    }

    private static void put(Map<String, String> variables, String key, String what, FolderProof.@Nullable Folder seen) {
        variables.put(key + "_PATH", seen == null ? "" : seen.path());
        variables.put(key + "_INODES", seen == null ? "" : String.join(" ", seen.inodes()));
        variables.put(key + "_MISMATCH", seen == null ? "" : FolderProof.mismatch(what, seen));
    }
}
