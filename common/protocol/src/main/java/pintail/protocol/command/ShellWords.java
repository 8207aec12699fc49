package pintail.protocol.command;

/** Quotes text so that a POSIX shell reads it as one word, and expands nothing in it. */
public final class ShellWords {
    private ShellWords() {}

    public static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    /** For a command line that people read. */
    public static String quotedIfNeeded(String word) {
        return word.matches("[\\w./=:,+@%-]+") ? word : quoted(word);
    }
}
