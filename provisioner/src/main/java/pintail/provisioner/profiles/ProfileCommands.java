package pintail.provisioner.profiles;

import java.util.List;

/** The commands that print what profiles describe. */
public final class ProfileCommands {
    private ProfileCommands() {}

    public static List<Object> all() {
        return List.of();
    }
}
