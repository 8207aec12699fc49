package pintail.protocol.command;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.command.ShellArithmetic.Word;
import pintail.protocol.text.Refusal;

/** Finds the placeholders in bash text, and how the text around each is quoted. */
public final class ShellScanner {
    private static final Pattern HERE_DOCUMENT =
            Pattern.compile("<<(-?)[ \\t]*((?:'[^']*'|\"[^\"]*\"|[^\\s;&|<>()'\"])++)");
    private static final Pattern CASE = Pattern.compile("case\\s+(?:\"[^\"]*\"|\\S)++\\s+in\\s");
    private static final Pattern END_OF_CASE = Pattern.compile("esac\\b");
    /** As in <code>${name:offset:length}</code>, whose offset and length bash evaluates. */
    private static final Pattern SUBSTRING = Pattern.compile("\\$\\{(?:\\w++|[@*]):(?![-=?+])");

    private static final Pattern SUBSCRIPTED = Pattern.compile("\\$\\{[#!]?(\\w++)\\[");
    private static final Pattern OFFSET = Pattern.compile(":(?![-=?+])");

    /** As in <code>${!name}</code>, which takes a variable's value as another's name. */
    private static final Pattern INDIRECTION = Pattern.compile("\\$\\{!\\w++(?![\\[@*])");

    /** Bash itself has no limit, but each level takes some of this thread's stack. */
    private static final int MAX_NESTING = 100;

    private static final char NO_CLOSER = '\0';

    /** What to write before and after a parameter, so that it expands to exactly its value. */
    public enum Quoting {
        BARE("\"", "\""),
        DOUBLE("", ""),
        SINGLE("'\"", "\"'"),
        DOLLAR_SINGLE("'\"", "\"$'");

        public final String before;
        public final String after;

        Quoting(String before, String after) {
            this.before = before;
            this.after = after;
        }
    }

    /** {@code arithmetic} says that bash would evaluate the value, however it is quoted. */
    public record Site(int start, int end, Placeholder placeholder, Quoting quoting, boolean arithmetic) {}

    /** What bash might run of an item that has passed through a variable or a command's output. */
    public enum Exposure {
        NONE,
        /** A command substitution in a subscript that the item brings with it. */
        SUBSCRIPTS,
        /** Any command substitution, since the text puts it in a subscript. */
        SUBSTITUTIONS
    }

    private record HereDocument(String delimiter, boolean indented, boolean quoted) {}

    private final String text;
    private final @Nullable PlaceholderSyntax syntax;
    private final ShellArithmetic arithmetic;
    private final List<Site> sites = new ArrayList<>();
    private final Deque<HereDocument> hereDocuments = new ArrayDeque<>();
    private int at;
    private int lastWordEnd;
    private int nesting;
    private boolean inArithmetic;

    /** The indexes of the sites in the commands being scanned, less those in substitutions within them. */
    private List<Integer> ownSites = new ArrayList<>();

    /** Refuses text whose placeholders cannot be replaced. Without {@code syntax}, it has none. */
    public ShellScanner(String text, @Nullable PlaceholderSyntax syntax) {
        this.text = text;
        this.syntax = syntax;
        arithmetic = new ShellArithmetic(text);
        commands(NO_CLOSER);
    }

    public List<Site> sites() {
        return sites;
    }

    public Exposure exposure() {
        return arithmetic.exposure();
    }

    /** Where one more argument can go: before any closing semicolon, comment or here-document. Refuses if nowhere. */
    public int lastWordEnd() {
        if (lastWordEnd == 0) {
            throw Refusal.invalid("the shell text has no command");
        }
        return Math.min(lastWordEnd, text.length());
    }

    private void commands(char closer) {
        nest();
        boolean outer = inArithmetic;
        List<Integer> outerSites = ownSites;
        inArithmetic = false;
        ownSites = new ArrayList<>();
        BitSet evaluated = arithmetic.within(words(closer));
        for (int index : ownSites) {
            Site site = sites.get(index);
            if (evaluated.get(site.start)) {
                sites.set(index, new Site(site.start, site.end, site.placeholder, site.quoting, true));
            }
        }
        ownSites = outerSites;
        inArithmetic = outer;
        nesting--;
    }

    private void nest() {
        if (++nesting > MAX_NESTING) {
            throw Refusal.invalid(
                    "the shell text is nested over " + MAX_NESTING + " deep: put it in a script and run that");
        }
    }

    /** An array's list, as in {@code a=(1 2)}, is a part of its word. */
    private List<Word> words(char closer) {
        List<Word> words = new ArrayList<>();
        int parentheses = 0;
        int cases = 0;
        int listAt = -1;
        while (at < text.length()) {
            int start = at;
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
            } else if (skip("\\\n")) {
                lastWordEnd = at;
                continue;
            } else {
                // The patterns of a case end in a parenthesis that closes nothing.
                cases += wordStart && sees(CASE) ? 1 : wordStart && cases > 0 && sees(END_OF_CASE) ? -1 : 0;
                listAt = text.startsWith("=(", at - 1) && listAt < 0 ? parentheses : listAt;
                parentheses += next == '(' && !text.startsWith("((", at) ? 1 : next == ')' && parentheses > 0 ? -1 : 0;
                wordPart();
                lastWordEnd = at;
            }
            Word last = words.isEmpty() ? ShellArithmetic.SEPARATOR : words.get(words.size() - 1);
            if (listAt < 0 && "\n;&|()".indexOf(next) >= 0) {
                words.add(ShellArithmetic.SEPARATOR);
            } else if (listAt >= 0 || (next != ' ' && next != '\t')) {
                boolean continues = !last.equals(ShellArithmetic.SEPARATOR) && (listAt >= 0 || last.end() == start);
                int wordAt = continues ? words.remove(words.size() - 1).start() : start;
                words.add(new Word(wordAt, Math.min(at, text.length())));
            }
            listAt = parentheses <= listAt ? -1 : listAt;
        }
        return words;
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
            at = text.indexOf(':', at);
            arithmetic('{', '}', 1);
        } else if (sees(SUBSCRIPTED)) {
            subscripted();
        } else if (sees(INDIRECTION)) {
            arithmetic.expose(Exposure.SUBSCRIPTS);
            at++;
        } else if (skip("$(")) {
            commands(')');
        } else if (skip("`")) {
            commands('`');
        } else {
            placeholderOrCharacter(quoting);
        }
    }

    private void subscripted() {
        int bracket = text.indexOf('[', at);
        String array = text.substring(at, bracket).replaceAll("\\W", "");
        at = bracket + 1;
        if (!skip("@]") && !skip("*]")) {
            if (arithmetic.isAssociative(array)) {
                return;
            }
            arithmetic('[', ']', 1);
        }
        if (sees(OFFSET)) {
            arithmetic('{', '}', 1);
        }
    }

    private void arithmetic(char opener, char closer, int depth) {
        nest();
        int start = at;
        boolean outer = inArithmetic;
        inArithmetic = true;
        for (int open = depth; open > 0 && at < text.length(); ) {
            char next = text.charAt(at);
            open += next == opener && placeholder() == null ? 1 : next == closer ? -1 : 0;
            // These expansions are scanned past their opening brace.
            boolean opensBrace = opener == '{' && sees(SUBSCRIPTED);
            expandable(Quoting.DOUBLE);
            open += opensBrace && text.charAt(Math.min(at, text.length()) - 1) != '}' ? 1 : 0;
        }
        arithmetic.evaluated(start, at);
        inArithmetic = outer;
        nesting--;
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
                PlaceholderSyntax.Found found = placeholder();
                if (!document.quoted) {
                    expandable(Quoting.DOUBLE);
                } else if (found != null) {
                    throw Refusal.invalid(text.substring(at, found.end())
                            + " cannot be replaced in a quoted here-document: leave the quotes off "
                            + document.delimiter + ", or use --no-replace and $DUCC_ITEM");
                } else {
                    at++;
                }
            }
        }
    }

    private void placeholderOrCharacter(Quoting quoting) {
        PlaceholderSyntax.Found found = placeholder();
        if (found == null) {
            at++;
            return;
        }
        ownSites.add(sites.size());
        sites.add(new Site(at, found.end(), found.placeholder(), quoting, inArithmetic));
        at = found.end();
    }

    private PlaceholderSyntax.@Nullable Found placeholder() {
        return syntax == null || text.startsWith("$", at - 1) ? null : syntax.at(text, at);
    }

    private boolean sees(Pattern pattern) {
        return at < text.length()
                && pattern.matcher(text).region(at, text.length()).lookingAt();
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
