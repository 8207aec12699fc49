package pintail.provisioner.profiles.script;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.provisioner.profiles.xml.SourceLocation;

/** Finds how the shell would read each value in a script, where {@link #HOLE} stands for a value. */
final class ShellReader {
    static final char HOLE = '\0';
    private static final char NO_CLOSER = '\uFFFF';
    private static final String BREAKS = " \t\n;&|()<>";
    private static final Pattern HERE_DOCUMENT =
            Pattern.compile("<<(-?)[ \\t]*((?:'[^']*+'|\"[^\"]*+\"|[^\\s;&|<>()'\"`]++)++)");
    private static final Pattern CASE = Pattern.compile("case\\s+(?:\"[^\"]*+\"|\\S)++\\s+in\\s");
    private static final Pattern END_OF_CASE = Pattern.compile("esac\\b");
    private static final Pattern PARAMETER = Pattern.compile("\\$(?:[A-Za-z_]\\w*+|[$#?!@*\\d-])?");
    private static final Pattern SUBSCRIPT = Pattern.compile("\\w++\\[[^]\\n]*+]\\+?=");
    private static final Pattern NUMERIC_TEST = Pattern.compile("\\s-(?:eq|ne|lt|le|gt|ge|v)\\s");

    enum Context {
        BARE,
        DOUBLE,
        SINGLE,
        DOLLAR_SINGLE,
        HERE_DOCUMENT,
        COMMENT,
        ARITHMETIC
    }

    /**
     * Where a value stands.
     *
     * @param unquotable says why no quoting would be safe here
     * @param joinsName whether the value would run into a parameter's name
     */
    record Site(Context context, @Nullable String unquotable, boolean joinsName) {}

    /** The offsets are those of the delimiter after {@code <<}, and of the lines. */
    record HereDocument(String delimiter, boolean quoted, int wordStart, int wordEnd, int start, int end) {}

    private record Announced(String delimiter, boolean indented, boolean quoted, int start, int end, boolean runs) {}

    private final String text;
    private final Map<Integer, Site> sites = new HashMap<>();
    private final List<HereDocument> hereDocuments = new ArrayList<>();
    private final Deque<Announced> announced = new ArrayDeque<>();
    private final SourceLocation location;
    private int at;
    private int limit;
    private int depth;
    private int commandStart;
    private int nameEnd = -1;
    private int numericUntil;
    private @Nullable String unquotable;

    ShellReader(String text, SourceLocation location) {
        this.text = text;
        this.location = location;
        limit = text.length();
        commands(NO_CLOSER);
    }

    Site site(int offset) {
        return sites.getOrDefault(offset, new Site(Context.BARE, "at this place in a script", false));
    }

    List<HereDocument> hereDocuments() {
        return hereDocuments;
    }

    boolean startsWord(int offset) {
        return offset == 0 || BREAKS.indexOf(text.charAt(offset - 1)) >= 0 || text.charAt(offset - 1) == '`';
    }

    private void commands(char closer) {
        int outerStart = commandStart;
        commandStart = at;
        int parentheses = 0;
        int cases = 0;
        while (at < limit) {
            char next = text.charAt(at);
            boolean wordStart = at == commandStart || " \t".indexOf(text.charAt(at - 1)) >= 0;
            if (next == closer && (closer != ')' || parentheses + cases == 0)) {
                at++;
                break;
            } else if (next == '#' && wordStart) {
                for (int end = lineEnd(at); at < end && (closer != '`' || text.charAt(at) != '`'); ) {
                    character(Context.COMMENT);
                }
            } else if (skip("\n")) {
                while (!announced.isEmpty()) {
                    hereDocument(announced.remove());
                }
                commandStart = at;
            } else if (skip("((")) {
                arithmetic('(', ')', 2);
            } else if (";&|()".indexOf(next) >= 0) {
                // The patterns of a case end in a parenthesis that closes nothing.
                parentheses += next == '(' ? 1 : next == ')' && parentheses > 0 ? -1 : 0;
                commandStart = ++at;
            } else {
                if (wordStart) {
                    cases += sees(CASE) ? 1 : cases > 0 && sees(END_OF_CASE) ? -1 : 0;
                    noteNumericWords();
                }
                wordPart();
            }
        }
        commandStart = outerStart;
    }

    /** Bash evaluates a subscript, and the sides of {@code [[ a -eq b ]]}, however they are quoted. */
    private void noteNumericWords() {
        if (sees(SUBSCRIPT)) {
            numericUntil = Math.max(numericUntil, text.indexOf(']', at));
        } else if (text.startsWith("[[", at)) {
            int end = Math.max(at, text.indexOf(" ]]", at));
            if (NUMERIC_TEST.matcher(text).region(at, end).find()) {
                numericUntil = end;
            }
        }
    }

    private void wordPart() {
        if (skip("<<<") || skip(">&") || skip("<&")) {
            return;
        }
        if (text.startsWith("<<", at) && announceHereDocument()) {
            return;
        }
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

    private boolean announceHereDocument() {
        Matcher here = HERE_DOCUMENT.matcher(text).region(at, limit);
        if (!here.lookingAt()) {
            return false;
        }
        if (here.group(2).indexOf(HOLE) >= 0) {
            throw location.fault("an attribute cannot be the delimiter of a here-document");
        }
        String delimiter = here.group(2).replaceAll("['\"\\\\]", "");
        boolean runs = Interpreters.runsInput(text, commandStart, at) || isPipedToInterpreter();
        announced.add(new Announced(
                delimiter,
                !here.group(1).isEmpty(),
                !delimiter.equals(here.group(2)),
                here.start(2),
                here.end(2),
                runs));
        at = here.end();
        return true;
    }

    private void singleQuoted(Context context) {
        while (at < limit && !skip("'")) {
            if (context == Context.DOLLAR_SINGLE && skip("\\")) {
                unquotably("after a backslash", () -> character(context));
            } else {
                character(context);
            }
        }
    }

    private void doubleQuoted() {
        while (at < limit && !skip("\"")) {
            expandable(Context.DOUBLE);
        }
    }

    private void expandable(Context context) {
        if (++depth > 100) {
            throw location.fault("the script nests more than 100 deep");
        }
        if (skip("\\")) {
            unquotably("after a backslash", () -> character(context));
        } else if (skip("$((")) {
            arithmetic('(', ')', 2);
        } else if (skip("$[")) {
            arithmetic('[', ']', 1);
        } else if (skip("$(")) {
            commands(')');
        } else if (skip("`")) {
            commands('`');
        } else if (skip("${")) {
            unquotably("inside ${...}", () -> braces(context));
        } else if (skip("$" + HOLE)) {
            throw location.fault("an attribute follows a $, and would name a shell parameter");
        } else if (text.charAt(at) == '$') {
            Matcher parameter = PARAMETER.matcher(text).region(at, limit);
            at = parameter.lookingAt() ? parameter.end() : at + 1;
            nameEnd = at;
        } else {
            character(context);
        }
        depth--;
    }

    private void braces(Context context) {
        while (at < limit && !skip("}")) {
            if (skip("\"")) {
                doubleQuoted();
            } else if (context == Context.BARE && skip("'")) {
                singleQuoted(Context.SINGLE);
            } else {
                expandable(context);
            }
        }
    }

    private void arithmetic(char opener, char closer, int opened) {
        unquotably("in shell arithmetic", () -> {
            for (int open = opened; open > 0 && at < limit; ) {
                open += text.charAt(at) == opener ? 1 : text.charAt(at) == closer ? -1 : 0;
                expandable(Context.ARITHMETIC);
            }
        });
    }

    private void hereDocument(Announced document) {
        int start = at;
        int end = at;
        while (end < limit) {
            String line = text.substring(end, lineEnd(end));
            if ((document.indented ? line.replaceFirst("^\t+", "") : line).equals(document.delimiter)) {
                break;
            }
            end = Math.min(limit, lineEnd(end) + 1);
        }
        hereDocuments.add(
                new HereDocument(document.delimiter, document.quoted, document.start, document.end, start, end));
        int outerLimit = limit;
        List<Announced> later = List.copyOf(announced);
        announced.clear();
        limit = end;
        boolean script = document.runs || text.startsWith("#!", start);
        unquotably(script ? "in a here-document that is a script" : unquotable, () -> {
            while (at < limit) {
                if (document.quoted) {
                    character(Context.HERE_DOCUMENT);
                } else {
                    expandable(Context.HERE_DOCUMENT);
                }
            }
        });
        announced.addAll(later);
        limit = outerLimit;
        at = Math.min(limit, lineEnd(end) + 1);
    }

    private void unquotably(@Nullable String where, Runnable reading) {
        String outer = unquotable;
        unquotable = where;
        reading.run();
        unquotable = outer;
    }

    private void character(Context context) {
        if (at < limit && text.charAt(at) == HOLE) {
            String why = unquotable;
            if (at < numericUntil) {
                why = "in shell arithmetic";
            } else if (context != Context.HERE_DOCUMENT && context != Context.COMMENT && isRunAsCode()) {
                why = "for a command that runs its argument as code";
            }
            sites.put(at, new Site(context, why, at == nameEnd));
        }
        at++;
    }

    private boolean isRunAsCode() {
        return Interpreters.runsArguments(text, commandStart, at) || isPipedToInterpreter();
    }

    private boolean isPipedToInterpreter() {
        return Interpreters.pipesToOne(text, at, lineEnd(at));
    }

    private boolean sees(Pattern pattern) {
        return pattern.matcher(text).region(at, limit).lookingAt();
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
