package pintail.cli.syntax;

import java.util.function.Function;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;

/** Prints a command's result, as JSON under {@code --json} and otherwise as text. */
public final class Output {
    private Output() {}

    /** {@code forPeople} gives a table or whole lines. Returns the exit code of a success. */
    public static <T> int show(T value, Function<T, ?> forPeople, Arguments arguments, Invoker caller) {
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(value);
        } else {
            caller.terminal().print(forPeople.apply(value).toString());
        }
        return Exit.OK;
    }
}
