package pintail.launcher;

import java.util.List;
import pintail.cli.CommandTestBase;
import pintail.cli.Subcommand;
import pintail.cli.SubcommandRunner;
import pintail.cli.shell.Invoker;

/** Runs the launcher's commands as well as those that talk to a cluster. */
public abstract class LauncherTestBase extends CommandTestBase {
    @Override
    protected int dispatch(List<String> words, Invoker caller) {
        Subcommand named = Subcommand.find(words.get(0), List.of(LocalCommand.values()));
        return named == null
                ? super.dispatch(words, caller)
                : SubcommandRunner.run(named, words.subList(1, words.size()), caller);
    }
}
