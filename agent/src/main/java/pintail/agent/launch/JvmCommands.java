package pintail.agent.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pintail.protocol.work.Role;

/** The command lines of Pintail's own programs that run as a user. */
public interface JvmCommands {
    Map<String, String> ENVIRONMENT = Map.of("LC_ALL", "C.UTF-8", "PATH", Privileges.PATH);

    /** The user must be able to read this jar and those beside it. */
    Path jar();

    List<String> jobPart(Role role, int pipelines);

    List<String> sidecar();

    List<String> fileHelper();

    /** Why none can start, if that is so. */
    default Optional<String> fault() {
        return Optional.empty();
    }
}
