package pintail.protocol.command;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.command.ShellSite.Context;
import pintail.protocol.command.ShellSite.Enclosure;
import pintail.protocol.text.Refusal;

/**
 * Reads bash text that values will be put into, and finds how bash would take each: how it is quoted, and whether it is
 * evaluated. The values are a job's items, or a host's attributes in a provisioning profile.
 */
public final class ShellLexer {
    /** Stands for a value in text that has no syntax for one. No script can hold this character. */
    public static final char HOLE = '\0';

    /** Bash itself has no limit, but each level takes some of this thread's stack. */
    public static final int MAX_NESTING = 100;

    private static final int NO_CLOSER = -1;
    private static final Pattern HERE_DOCUMENT =
            Pattern.compile("<<(-?)[ \\t]*((?:'[^']*+'|\"[^\"]*+\"|[^\\s;&|<>()'\"`]++)++)");
    private static final Pattern CASE = Pattern.compile("case\\s+(?:\"[^\"]*+\"|\\S)++\\s+in\\s");
    private static final Pattern END_OF_CASE = Pattern.compile("esac\\b");
    private static final Pattern PARAMETER = Pattern.compile("\\$(?:[A-Za-z_]\\w*+|[$#?!@*\\d-])?");

    // What may follow "${".
    private static final Pattern SUBSTRING = Pattern.compile("(?:!?\\w++|[-@*#?$!]):(?![-=?+])");
    private static final Pattern SUBSCRIPTED = Pattern.compile("[#!]?\\w++\\[");
    private static final Pattern OFFSET = Pattern.compile(":(?![-=?+])");
    private static final Pattern INDIRECTION = Pattern.compile("!\\w++(?![\\[@*])");
    private static final Pattern PATTERN_OPERATOR = Pattern.compile("!?(?:\\w++|[@*])?[#%/^,]");
    private static final Pattern COMMANDS = Pattern.compile("[\\s|]");

    /** Says where the values go. */
    public interface Slots {
        /** How many characters at {@code offset} stand for a value, or 0. */
        int lengthAt(int offset, Context context);
    }

    /** A here-document's {@code <<WORD}, which starts at {@code start} in the command at {@code commandStart}. */
    public record Redirection(
            String delimiter, boolean indented, boolean quoted, int commandStart, int start, Word word) {}

    /** The offsets are those of its lines, without the closing one. */
    public record HereDocument(Redirection redirection, int start, int end) {
        public boolean contains(int offset) {
            return start <= offset && offset < end;
        }
    }

    /** A range of the text. */
    public record Word(int start, int end) {}

    private final String text;
    private final Slots slots;
    private final ShellArithmetic arithmetic;
    private final List<ShellSite> sites = new ArrayList<>();
    private final List<HereDocument> hereDocuments = new ArrayList<>();
    private final Deque<Redirection> awaitingLines = new ArrayDeque<>();
    private final BitSet wordStarts = new BitSet();
    private int at;
    /** The end of the here-document being read, or of the text. */
    private int limit;

    private int nesting;
    private int commandStart;
    private int lastWordEnd;
    /** The outermost commands are the last to be read to their end. */
    private List<Word> outermostWords = List.of();

    private Word lastParameter = new Word(0, 0);
    private Enclosure enclosure = Enclosure.NONE;
    private boolean inArithmetic;

    /** The indexes of the sites in the commands being read, less those in substitutions within them. */
    private List<Integer> ownSites = new ArrayList<>();

    /** Refuses text that is nested over {@link #MAX_NESTING} deep. */
    public ShellLexer(String text, Slots slots) {
        this.text = text;
        this.slots = slots;
        limit = text.length();
        arithmetic = new ShellArithmetic(text);
        commands(NO_CLOSER);
    }

    /** In the order of the text. */
    public List<ShellSite> sites() {
        return sites;
    }

    public List<HereDocument> hereDocuments() {
        return hereDocuments;
    }

    /** The offsets at which a word of a command starts. */
    public BitSet wordStarts() {
        return wordStarts;
    }

    /** Before any closing semicolon, comment or here-document. It is 0 if there is no word. */
    public int lastWordEnd() {
        return Math.min(lastWordEnd, text.length());
    }

    /** The words of the simple command that ends at {@link #lastWordEnd}, with its assignments and redirections. */
    public List<String> lastCommand() {
        List<String> command = new ArrayList<>();
        boolean ended = false;
        for (Word word : outermostWords) {
            if (word.equals(ShellArithmetic.SEPARATOR)) {
                ended = true;
            } else if (word.start < lastWordEnd && text.charAt(word.start) != '#') {
                if (ended) {
                    command.clear();
                }
                ended = false;
                command.add(text.substring(word.start, Math.min(word.end, lastWordEnd())));
            }
        }
        return command;
    }

    public Exposure exposure() {
        return arithmetic.exposure();
    }

    private void commands(int closer) {
        boolean outerArithmetic = inArithmetic;
        int outerStart = commandStart;
        List<Integer> outerSites = ownSites;
        inArithmetic = false;
        commandStart = at;
        ownSites = new ArrayList<>();
        List<Word> words = words(closer);
        BitSet evaluated = arithmetic.within(words);
        for (int index : ownSites) {
            if (evaluated.get(sites.get(index).start())) {
                sites.set(index, sites.get(index).asEvaluated());
            }
        }
        outermostWords = words;
        ownSites = outerSites;
        commandStart = outerStart;
        inArithmetic = outerArithmetic;
    }

    /** An array's list, as in {@code a=(1 2)}, is a part of its word. */
    private List<Word> words(int closer) {
        List<Word> words = new ArrayList<>();
        int parentheses = 0;
        int cases = 0;
        int listAt = -1;
        boolean wordStart = true;
        while (at < limit) {
            int start = at;

            char next = text.charAt(at);
            if (next == closer && (closer != ')' || parentheses + cases == 0)) {
                at++;
                break;
            } else if (skip("\\\n")) {
                lastWordEnd = at;
                continue;
            } else if (next == '#' && wordStart) {
                comment(closer);
            } else if (skip("\n")) {
                while (!awaitingLines.isEmpty()) {
                    hereDocument(awaitingLines.remove());
                }
                commandStart = at;
            } else if (next == ' ' || next == '\t') {
                at++;
            } else if (";&|".indexOf(next) >= 0 && !text.startsWith("&>", at)) {
                commandStart = ++at;
            } else if (skip("((")) {
                arithmetic('(', ')', 2);
                lastWordEnd = at;
            } else if (next == '(' || next == ')') {
                listAt = text.startsWith("=(", at - 1) && listAt < 0 ? parentheses : listAt;
                // The patterns of a case end in a parenthesis that closes nothing.
                parentheses += next == '(' ? 1 : parentheses > 0 ? -1 : 0;
                commandStart = lastWordEnd = ++at;
            } else {
                if (wordStart) {
                    wordStarts.set(at);
                    cases += sees(CASE) ? 1 : cases > 0 && sees(END_OF_CASE) ? -1 : 0;
                }
                wordPart();
                lastWordEnd = at;
            }
            boolean closesList = next == ')' && listAt >= 0;
            wordStart = (at == commandStart && !closesList) || next == ' ' || next == '\t';
            add(words, start, listAt >= 0);
            listAt = parentheses <= listAt ? -1 : listAt;
        }
        return words;
    }

    /** Adds what has been read since {@code start} to the last word, or as a new word or a separator. */
    private void add(List<Word> words, int start, boolean inList) {
        char first = text.charAt(start);
        Word last = words.isEmpty() ? ShellArithmetic.SEPARATOR : words.get(words.size() - 1);
        if (!inList && "\n;&|()".indexOf(first) >= 0 && !text.startsWith("&>", start)) {
            words.add(ShellArithmetic.SEPARATOR);
        } else if (inList || (first != ' ' && first != '\t')) {
            boolean continues = !last.equals(ShellArithmetic.SEPARATOR) && (inList || last.end == start);
            words.add(new Word(continues ? words.remove(words.size() - 1).start : start, Math.min(at, limit)));
        }
    }

    private void comment(int closer) {
        for (int end = lineEnd(at); at < end && (closer != '`' || text.charAt(at) != '`'); ) {
            slotOrCharacter(Context.COMMENT);
        }
    }

    private void wordPart() {
        if (skip("<(") || skip(">(")) {
            processSubstitution();
        } else if (!skip("<<<")
                && !skip(">&")
                && !skip("<&")
                && !skip("&>")
                && !skip(">|")
                && !hereDocumentRedirection()) {
            quotedOrExpandable();
        }
    }

    private void processSubstitution() {
        descend();
        commands(')');
        nesting--;
    }

    private void descend() {
        if (++nesting > MAX_NESTING) {
            throw Refusal.invalid(
                    "the shell text is nested over " + MAX_NESTING + " deep: put it in a script and run that");
        }
    }

    private boolean hereDocumentRedirection() {
        if (!text.startsWith("<<", at)) {
            return false;
        }
        Matcher here = HERE_DOCUMENT.matcher(text).region(at, limit);
        if (!here.lookingAt()) {
            return false;
        }
        String delimiter = here.group(2).replaceAll("['\"\\\\]", "");
        boolean quoted = !delimiter.equals(here.group(2));
        Word word = new Word(here.start(2), here.end(2));
        awaitingLines.add(new Redirection(delimiter, !here.group(1).isEmpty(), quoted, commandStart, at, word));
        while (at < word.end) {
            slotOrCharacter(Context.DELIMITER);
        }
        return true;
    }

    private void quotedOrExpandable() {
        if (skip("'")) {
            singleQuoted(Context.SINGLE);
        } else if (skip("$'")) {
            singleQuoted(Context.DOLLAR_SINGLE);
        } else if (skip("\"")) {
            doubleQuoted();
        } else {
            expandable(Context.BARE);
        }
    }

    private void singleQuoted(Context context) {
        while (at < limit && !skip("'")) {
            slotOrCharacter(context == Context.DOLLAR_SINGLE && skip("\\") ? Context.ESCAPED : context);
        }
    }

    private void doubleQuoted() {
        while (at < limit && !skip("\"")) {
            expandable(Context.DOUBLE);
        }
    }

    private void expandable(Context context) {
        descend();
        if (skip("\\")) {
            slotOrCharacter(Context.ESCAPED);
        } else if (skip("$((")) {
            arithmetic('(', ')', 2);
        } else if (skip("$[")) {
            arithmetic('[', ']', 1);
        } else if (skip("$(")) {
            commands(')');
        } else if (skip("`")) {
            commands('`');
        } else if (skip("${")) {
            braces(context);
        } else if (text.charAt(at) == '$') {
            Matcher parameter = PARAMETER.matcher(text).region(at, limit);
            lastParameter = new Word(at, parameter.lookingAt() ? parameter.end() : at + 1);
            at = lastParameter.end;
        } else {
            slotOrCharacter(context);
        }
        nesting--;
    }

    /** Bash evaluates the subscript and the offset in <code>${name[subscript]:offset:length}</code>. */
    private void braces(Context context) {
        Enclosure outer = enclosure;
        enclosure = Enclosure.BRACES;
        if (sees(INDIRECTION)) {
            // The variable's value is taken as another's name.
            arithmetic.expose(Exposure.SUBSCRIPTS);
        }
        if (sees(COMMANDS)) {
            commands('}');
        } else if (sees(SUBSTRING)) {
            at = text.indexOf(':', at);
            evaluated('{', '}', 1);
        } else if (sees(SUBSCRIPTED) && subscriptThenOffset(context)) {
            evaluated('{', '}', 1);
        } else {
            // Outer quotes do not reach into a pattern or its replacement, where * and & would be special.
            textInBraces("}", sees(PATTERN_OPERATOR) ? Context.BARE : context);
        }
        enclosure = outer;
    }

    /** Reads {@code name[subscript]}, and returns whether an offset follows. */
    private boolean subscriptThenOffset(Context context) {
        int bracket = text.indexOf('[', at);
        String array = text.substring(at, bracket).replaceAll("\\W", "");
        at = bracket + 1;
        if (arithmetic.isAssociative(array)) {
            textInBraces("]", context);
        } else if (!skip("@]") && !skip("*]")) {
            evaluated('[', ']', 1);
        }
        return sees(OFFSET);
    }

    private void textInBraces(String closer, Context context) {
        while (at < limit && !skip(closer)) {
            if (context == Context.BARE) {
                quotedOrExpandable();
            } else if (skip("\"")) {
                doubleQuoted();
            } else {
                expandable(context);
            }
        }
    }

    private void arithmetic(char opener, char closer, int opened) {
        Enclosure outer = enclosure;
        enclosure = Enclosure.ARITHMETIC;
        evaluated(opener, closer, opened);
        enclosure = outer;
    }

    private void evaluated(char opener, char closer, int opened) {
        int start = at;
        boolean outer = inArithmetic;
        inArithmetic = true;
        for (int open = opened; open > 0 && at < limit; ) {
            char next = text.charAt(at);
            open += next == opener && slots.lengthAt(at, Context.ARITHMETIC) == 0 ? 1 : next == closer ? -1 : 0;
            expandable(Context.ARITHMETIC);
        }
        arithmetic.evaluated(start, at);
        inArithmetic = outer;
    }

    private void hereDocument(Redirection redirection) {
        int end = at;
        while (end < limit) {
            String line = text.substring(end, lineEnd(end));
            if ((redirection.indented ? line.replaceFirst("^\t+", "") : line).equals(redirection.delimiter)) {
                break;
            }
            end = Math.min(limit, lineEnd(end) + 1);
        }
        hereDocuments.add(new HereDocument(redirection, at, end));
        int outerLimit = limit;
        int outerWordEnd = lastWordEnd;
        List<Redirection> later = List.copyOf(awaitingLines);
        awaitingLines.clear();
        limit = end;
        while (at < limit) {
            if (redirection.quoted) {
                slotOrCharacter(Context.QUOTED_HERE_DOCUMENT);
            } else {
                expandable(Context.HERE_DOCUMENT);
            }
        }
        awaitingLines.addAll(later);
        limit = outerLimit;
        lastWordEnd = outerWordEnd;
        at = Math.min(limit, lineEnd(end) + 1);
    }

    private void slotOrCharacter(Context context) {
        int length = at < limit ? slots.lengthAt(at, context) : 0;
        if (length > 0) {
            String parameter = lastParameter.end == at ? text.substring(lastParameter.start, at) : "";
            ownSites.add(sites.size());
            sites.add(new ShellSite(at, at + length, context, enclosure, inArithmetic, commandStart, parameter));
        }
        at += Math.max(1, length);
    }

    private boolean sees(Pattern pattern) {
        return at < limit && pattern.matcher(text).region(at, limit).lookingAt();
    }

    private boolean skip(String token) {
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private int lineEnd(int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? limit : Math.min(end, limit);
    }
}
