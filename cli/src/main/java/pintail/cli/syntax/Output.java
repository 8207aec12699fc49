package pintail.cli.syntax;

import java.util.function.Function;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;

/** A command's result, in the form that {@code --json} chooses. */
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
