package pintail.cli.syntax;

import java.util.ArrayList;
import java.util.List;

/** What a command accepts, and the examples that its help shows. */
public record Syntax(Operands operands, List<Option<?>> options, String examples) {
    public enum Operands {
        NONE,
        /** A work's id, or {@code last}. */
        ID,
        /** A program and its arguments, none of which is read as an option. */
        PROGRAM
    }

    public Syntax with(List<? extends Option<?>> more) {
        List<Option<?>> all = new ArrayList<>(more);
        all.addAll(options);
        return new Syntax(operands, all, examples);
    }
}
