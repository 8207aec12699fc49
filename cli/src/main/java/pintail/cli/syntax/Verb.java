package pintail.cli.syntax;

import java.io.IOException;
import pintail.cli.shell.Invoker;

/** A command that a second word names, such as {@code create} in {@code ducc pool create}. */
public record Verb(String word, String summary, Syntax syntax, Action action) implements Command {

    /** See {@link Command#run}. */
    public interface Action {
        int run(Arguments arguments, Invoker caller) throws IOException;
    }

    @Override
    public int run(Arguments arguments, Invoker caller) throws IOException {
        return action.run(arguments, caller);
    }
}
