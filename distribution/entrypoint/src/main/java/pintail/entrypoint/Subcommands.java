package pintail.entrypoint;

import java.util.ArrayList;
import java.util.List;
import pintail.cli.ClusterCommand;
import pintail.cli.Subcommand;
import pintail.launcher.LocalCommand;

/** Every subcommand of {@code ducc}: those that start daemons, and those that talk to a cluster. */
final class Subcommands {
    static final List<Subcommand> ALL = all();

    private Subcommands() {}

    private static List<Subcommand> all() {
        List<Subcommand> all = new ArrayList<>(List.of(LocalCommand.values()));
        all.addAll(List.of(ClusterCommand.values()));
        return List.copyOf(all);
    }
}
