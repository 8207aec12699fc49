package pintail.jobdriver.text;

import pintail.protocol.text.Texts;

/** Shortens users' text and programs' stderr for one-line messages. */
public final class Reasons {
    private Reasons() {}

    /** Keeps the start of a long text and more of its end, where programs name the cause. */
    public static String quote(String text, int most) {
        String line = Texts.oneLine(text);
        if (line.codePointCount(0, line.length()) <= most) {
            return line;
        }
        return line.substring(0, line.offsetByCodePoints(0, most / 4)) + " ... "
                + line.substring(line.offsetByCodePoints(line.length(), -most * 3 / 4));
    }

    /** {@code what}, followed by the gist of a program's stderr if it wrote any. */
    public static String withStderr(String what, String stderr) {
        return stderr.isBlank() ? what : what + ": " + quote(stderr, 300);
    }
}
