package pintail.provisioner.profiles.script;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The lines that the installer takes for its own even in the middle of a script. */
public final class SectionLines {
    /** Python ends lines at more characters than the shell does. */
    private static final Pattern LINE = Pattern.compile(
            "(?<![^\\v\\x1c-\\x1e])[\\h\\x1f]*+(%ksappend|%(?:end|include|packages|pre|pre-install|post|onerror"
                    + "|traceback|addon|anaconda|certificate)(?![^\\h\\v\\x1c-\\x1f]))");

    private SectionLines() {}

    /** The keyword of the first one. */
    public static Optional<String> first(String text) {
        return LINE.matcher(text).results().map(found -> found.group(1)).findFirst();
    }

    /** Where each keyword starts. */
    static List<Integer> offsets(String text) {
        return LINE.matcher(text).results().map(found -> found.start(1)).toList();
    }
}
