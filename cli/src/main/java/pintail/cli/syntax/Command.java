package pintail.cli.syntax;

import java.io.IOException;
import pintail.cli.shell.Caller;

/** A subcommand of {@code ducc}. */
public interface Command {
    Syntax syntax();

    /** Returns the exit code. To fail with a message, throw a {@code Failure} or a {@code Refusal}. */
    int run(Arguments arguments, Caller caller) throws IOException;
}
