package pintail.jobdriver.command;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.Refusal;

/** Finds the placeholders in bash text, and how the text around each is quoted. */
final class ShellScanner {
    private static final Pattern HERE_DOCUMENT =
            Pattern.compile("<<(-?)[ \\t]*((?:'[^']*'|\"[^\"]*\"|[^\\s;&|<>()'\"])+)");
    private static final Pattern CASE = Pattern.compile("case\\s+(?:\"[^\"]*\"|\\S)+\\s+in\\s");
    private static final Pattern END_OF_CASE = Pattern.compile("esac\\b");
    private static final String COMPARISON = "-(?:eq|ne|lt|le|gt|ge)";
    private static final Pattern BEFORE_COMPARISON = Pattern.compile("[\"']?\\s+" + COMPARISON + "\\s[^\\n;]*]]");
    private static final Pattern AFTER_COMPARISON = Pattern.compile("\\[\\[[^\\n;]*\\s" + COMPARISON + "\\s+[\"']?\\z");

    /** As in <code>${name:offset:length}</code>, whose offset and length bash evaluates. */
    private static final Pattern SUBSTRING = Pattern.compile("\\$\\{(?:\\w+(?:\\[[@*\\d]+])?|[@*]):(?![-=?+])");

    private static final char NO_CLOSER = '\0';

    /** What to write before and after a parameter, so that it expands to exactly its value. */
    enum Quoting {
        BARE("\"", "\""),
        DOUBLE("", ""),
        SINGLE("'\"", "\"'"),
        DOLLAR_SINGLE("'\"", "\"$'");

        final String before;
        final String after;

        Quoting(String before, String after) {
            this.before = before;
            this.after = after;
        }
    }

    /** {@code arithmetic} says that bash would evaluate the value, however it is quoted. */
    record Site(int start, int end, Placeholder placeholder, Quoting quoting, boolean arithmetic) {}

    private record HereDocument(String delimiter, boolean indented, boolean quoted) {}

    private final String text;
    private final Matcher placeholders;
    private final List<Site> sites = new ArrayList<>();
    private final Deque<HereDocument> hereDocuments = new ArrayDeque<>();
    private int at;
    private int lastWordEnd;
    private boolean inArithmetic;

    ShellScanner(String text, boolean columns) {
        this.text = text;
        placeholders = Placeholder.finder(text, columns);
        commands(NO_CLOSER);
    }

    List<Site> sites() {
        return sites;
    }

    /** Where one more argument can go: before any closing semicolon, comment or here-document. */
    int lastWordEnd() {
        return Math.min(lastWordEnd, text.length());
    }

    private void commands(char closer) {
        boolean outer = inArithmetic;
        inArithmetic = false;
        int parentheses = 0;
        int cases = 0;
        while (at < text.length()) {
            char next = text.charAt(at);
            boolean wordStart = at == 0 || " \t\n;&|(".indexOf(text.charAt(at - 1)) >= 0;
            if (next == closer && (closer != ')' || parentheses + cases == 0)) {
                at++;
                break;
            } else if (next == '#' && wordStart) {
                at = lineEnd();
            } else if (next == '\n') {
                at++;
                while (!hereDocuments.isEmpty()) {
                    hereDocument(hereDocuments.remove());
                }
            } else if (" \t;&|".indexOf(next) >= 0) {
                at++;
            } else {
                // The patterns of a case end in a parenthesis that closes nothing.
                cases += wordStart && sees(CASE) ? 1 : wordStart && cases > 0 && sees(END_OF_CASE) ? -1 : 0;
                parentheses += next == '(' && !text.startsWith("((", at) ? 1 : next == ')' && parentheses > 0 ? -1 : 0;
                wordPart();
                lastWordEnd = at;
            }
        }
        inArithmetic = outer;
    }

    private void wordPart() {
        if (skip("<<<")) {
            return;
        }
        Matcher here = HERE_DOCUMENT.matcher(text).region(at, text.length());
        if (here.lookingAt()) {
            String delimiter = here.group(2).replaceAll("['\"\\\\]", "");
            hereDocuments.add(new HereDocument(delimiter, !here.group(1).isEmpty(), !delimiter.equals(here.group(2))));
            at = here.end();
        } else if (skip("((")) {
            arithmetic('(', ')', 2);
        } else if (skip("'")) {
            singleQuoted(Quoting.SINGLE);
        } else if (skip("$'")) {
            singleQuoted(Quoting.DOLLAR_SINGLE);
        } else if (skip("\"")) {
            while (at < text.length() && !skip("\"")) {
                expandable(Quoting.DOUBLE);
            }
        } else {
            expandable(Quoting.BARE);
        }
    }

    private void singleQuoted(Quoting quoting) {
        while (at < text.length() && !skip("'")) {
            if (quoting == Quoting.DOLLAR_SINGLE && skip("\\")) {
                at++;
            } else {
                placeholderOrCharacter(quoting);
            }
        }
    }

    private void expandable(Quoting quoting) {
        if (skip("\\")) {
            at++;
        } else if (skip("$((")) {
            arithmetic('(', ')', 2);
        } else if (skip("$$")) {
            // The shell's pid, whose second dollar sign opens nothing.
        } else if (skip("$[")) {
            arithmetic('[', ']', 1);
        } else if (sees(SUBSTRING)) {
            at += "${".length();
            arithmetic('{', '}', 1);
        } else if (skip("$(")) {
            commands(')');
        } else if (skip("`")) {
            commands('`');
        } else {
            placeholderOrCharacter(quoting);
        }
    }

    private void arithmetic(char opener, char closer, int depth) {
        boolean outer = inArithmetic;
        inArithmetic = true;
        for (int open = depth; open > 0 && at < text.length(); ) {
            char next = text.charAt(at);
            open += next == opener && !seesPlaceholder() ? 1 : next == closer ? -1 : 0;
            expandable(Quoting.DOUBLE);
        }
        inArithmetic = outer;
    }

    private void hereDocument(HereDocument document) {
        while (at < text.length()) {
            int end = lineEnd();
            String line = text.substring(at, end);
            if ((document.indented ? line.replaceFirst("^\t+", "") : line).equals(document.delimiter)) {
                at = end + 1;
                return;
            }
            while (at <= end && at < text.length()) {
                if (!document.quoted) {
                    expandable(Quoting.DOUBLE);
                } else if (seesPlaceholder()) {
                    throw Refusal.invalid(placeholders.group() + " cannot be replaced in a quoted here-document:"
                            + " leave the quotes off " + document.delimiter + ", or use --no-replace and $DUCC_ITEM");
                } else {
                    at++;
                }
            }
        }
    }

    private void placeholderOrCharacter(Quoting quoting) {
        if (!seesPlaceholder()) {
            at++;
            return;
        }
        int end = placeholders.end();
        boolean compared =
                BEFORE_COMPARISON.matcher(text).region(end, text.length()).lookingAt()
                        || AFTER_COMPARISON.matcher(text).region(0, at).find();
        sites.add(new Site(at, end, Placeholder.of(placeholders), quoting, inArithmetic || compared));
        at = end;
    }

    private boolean seesPlaceholder() {
        return !text.startsWith("$", at - 1)
                && placeholders.region(at, text.length()).lookingAt();
    }

    private boolean sees(Pattern pattern) {
        return pattern.matcher(text).region(at, text.length()).lookingAt();
    }

    private boolean skip(String token) {
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private int lineEnd() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }
}
