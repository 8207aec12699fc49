package pintail.provisioner.distribution;

import java.util.List;

/** The commands that build and mirror distributions. */
public final class DistributionCommands {
    private DistributionCommands() {}

    public static List<Object> all() {
        return List.of(new DistCommand(), new MirrorCommand());
    }
}
