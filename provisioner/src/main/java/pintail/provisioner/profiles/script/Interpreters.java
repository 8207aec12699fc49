package pintail.provisioner.profiles.script;

import java.util.regex.Pattern;

/** Knows the commands that take their arguments or their input for code, where no quoting keeps a value text. */
final class Interpreters {
    private static final String COMMAND =
            "\\s*+(?:(?:if|then|else|elif|do|while|until|exec|env|sudo|nohup|[!{]|chroot\\s+\\S+|\\w+=\\S*)\\s+){0,8}(?:\\S*/)?";
    private static final String INTERPRETER = "(?:(?:ba|da|k|z)?sh|su|runuser|python[\\d.]*|perl)";
    private static final Pattern RUNS_ARGUMENTS = Pattern.compile(
            COMMAND
                    + "(?:(?:eval|trap|let|ssh|g?awk|sed|(?:declare|typeset|local)\\s+-\\w*[aAin]\\w*)\\s|"
                    + INTERPRETER
                    + "\\s(?:.*\\s)?(?:-\\w*[ce]\\s|<<<))",
            Pattern.DOTALL);
    private static final Pattern RUNS_INPUT = Pattern.compile(COMMAND + "(?:ssh|" + INTERPRETER + ")(?![\\w./=-])");
    private static final Pattern PIPED_TO_INTERPRETER = Pattern.compile("(?<!\\|)\\|" + RUNS_INPUT);

    private Interpreters() {}

    /**
     * Whether the command that starts at {@code from} runs the argument at {@code to}, or pipes it to one that does.
     */
    static boolean runsArgument(String script, int from, int to) {
        return RUNS_ARGUMENTS.matcher(script).region(from, to).lookingAt() || pipesToOne(script, to);
    }

    /** The same for the here-document that is redirected at {@code to}. */
    static boolean runsInput(String script, int from, int to) {
        return RUNS_INPUT.matcher(script).region(from, to).lookingAt() || pipesToOne(script, to);
    }

    private static boolean pipesToOne(String script, int from) {
        int end = script.indexOf('\n', from);
        return PIPED_TO_INTERPRETER
                .matcher(script)
                .region(from, end < 0 ? script.length() : end)
                .find();
    }
}
