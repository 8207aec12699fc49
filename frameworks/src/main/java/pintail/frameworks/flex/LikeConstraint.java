package pintail.frameworks.flex;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.resourcemanager.view.SchedulerNode;

/** Myriad's constraint, {@code ATTRIBUTE LIKE REGEX}. RE2 takes linear time, so no regex can hold the writer up. */
final class LikeConstraint {
    private static final int MAX_LENGTH = 256;
    private static final int MAX_VALUE_LENGTH = 1024;
    private static final int MAX_REPEATS = 1000;
    private static final int MAX_PROGRAM_BYTES = 2000;
    private static final int MAX_CACHED_RESULTS = 20_000;
    private static final Pattern FORM = Pattern.compile("(" + Texts.NAME + ")\\s+(?i:LIKE)\\s+(\\S.*)");
    private static final Pattern REPEAT = Pattern.compile("\\{(?:\\d+,)?(\\d+),?\\}");

    private final Map<String, Boolean> results = new HashMap<>();
    private final String attribute;
    private final Pattern regex;

    LikeConstraint(String text) {
        if (text.length() > MAX_LENGTH) {
            throw Refusal.invalid("the constraint is over " + MAX_LENGTH + " characters");
        }
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw Refusal.invalid(
                    "'" + Texts.oneLine(text) + "' is not a constraint: write it like 'hostname LIKE n-1.*'");
        }
        attribute = form.group(1);
        regex = compiled(form.group(2));
    }

    /** The one constraint of a request in its usual spelling, or empty if it has none. */
    static String only(@Nullable List<String> constraints) {
        if (constraints == null || constraints.isEmpty()) {
            return "";
        }
        if (constraints.size() > 1) {
            throw Refusal.invalid("constraints: give at most one").about("constraints");
        }
        LikeConstraint constraint =
                Refusal.reading("constraints", () -> new LikeConstraint(requireNonNullElse(constraints.get(0), "")));
        return constraint.attribute + " LIKE " + constraint.regex.pattern();
    }

    private static Pattern compiled(String text) {
        // Counted repeats are written out, so nested ones would fill the heap before the size could be looked at.
        double copies = 1;
        for (Matcher repeat = REPEAT.matcher(text); repeat.find(); ) {
            copies *= Math.max(1, Double.parseDouble(repeat.group(1)));
        }
        try {
            Pattern pattern = copies > MAX_REPEATS ? null : Pattern.compile(text);
            if (pattern == null || pattern.programSize() > MAX_PROGRAM_BYTES) {
                throw Refusal.invalid("'" + Texts.oneLine(text) + "' repeats too much: use * or + in place of counts");
            }
            return pattern;
        } catch (PatternSyntaxException malformed) {
            throw Refusal.invalid(
                    "'" + Texts.oneLine(text) + "' is not a regular expression: " + malformed.getDescription());
        }
    }

    /** The attribute's name may be in any case, and its whole value must match. */
    boolean admits(SchedulerNode node) {
        if (results.size() > MAX_CACHED_RESULTS) {
            results.clear();
        }
        return node.attributes().entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(attribute))
                .map(Map.Entry::getValue)
                .anyMatch(
                        value -> value.length() <= MAX_VALUE_LENGTH && results.computeIfAbsent(value, regex::matches));
    }
}
