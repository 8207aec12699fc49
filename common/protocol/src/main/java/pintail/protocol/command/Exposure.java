package pintail.protocol.command;

import java.util.regex.Pattern;

/** What a piece of bash text might run of a value that has passed through a variable or a command's output. */
public enum Exposure {
    NONE,
    /** A command substitution in a subscript that the value brings with it. */
    SUBSCRIPTS,
    /** Any command substitution, since the text puts it in a subscript. */
    SUBSTITUTIONS;

    private static final Pattern SUBSCRIPT = Pattern.compile("\\w\\[");
    private static final Pattern SUBSTITUTION = Pattern.compile("`|[$<>]\\(|\\$\\{");

    public boolean couldRun(String value) {
        return this != NONE
                && SUBSTITUTION.matcher(value).find()
                && (this == SUBSTITUTIONS || SUBSCRIPT.matcher(value).find());
    }
}
