package pintail.provisioner.profiles.condition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.provisioner.profiles.xml.SourceLocation;

/** Parses a {@code cond}, which is a small part of Python's expressions. */
final class CondParser {
    private static final int MAX_TOKENS = 500;
    private static final String NAME = "[A-Za-z_][\\w.]*+";
    private static final Pattern TOKEN =
            Pattern.compile("\\s*+(" + NAME + "|" + Operand.NUMBER + "|'[^'\\\\]*+'|\"[^\"\\\\]*+\"|[=!<>]=|\\S)");
    private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "is", "in");
    private static final Map<String, IntPredicate> COMPARISONS = Map.of(
            "==", order -> order == 0,
            "!=", order -> order != 0,
            "<", order -> order < 0,
            "<=", order -> order <= 0,
            ">", order -> order > 0,
            ">=", order -> order >= 0);

    /** A parsed expression. */
    interface Term {
        Operand of(Map<String, String> attributes);
    }

    private final String text;
    private final SourceLocation location;
    private final Deque<String> tokens = new ArrayDeque<>();

    private CondParser(String text, SourceLocation location) {
        this.text = text;
        this.location = location;
        for (Matcher found = TOKEN.matcher(text.strip()); found.find(); ) {
            tokens.add(found.group(1));
            if (tokens.size() > MAX_TOKENS) {
                throw fault("it has more than " + MAX_TOKENS + " words");
            }
        }
    }

    static Term parse(String text, SourceLocation location) {
        CondParser parser = new CondParser(text, location);
        Term whole = parser.disjunction();
        if (!parser.tokens.isEmpty()) {
            throw parser.unexpected();
        }
        return whole;
    }

    private Term disjunction() {
        Term left = conjunction();
        if (!skip("or")) {
            return left;
        }
        Term right = disjunction();
        return attributes -> {
            Operand first = left.of(attributes);
            return first.isTrue() ? first : right.of(attributes);
        };
    }

    private Term conjunction() {
        Term left = negation();
        return skip("and") ? both(left, conjunction()) : left;
    }

    private static Term both(Term left, Term right) {
        return attributes -> {
            Operand first = left.of(attributes);
            return first.isTrue() ? right.of(attributes) : first;
        };
    }

    private Term negation() {
        if (!skip("not")) {
            return comparison();
        }
        Term negated = negation();
        return attributes -> Operand.of(!negated.of(attributes).isTrue());
    }

    /** As in Python, {@code a < b < c} is {@code a < b and b < c}. */
    private Term comparison() {
        Term last = atom();
        Term chain = null;
        while (next().equals("is") || COMPARISONS.containsKey(next())) {
            String operator = tokens.remove();
            if (operator.equals("is")) {
                operator = skip("not") ? "!=" : "==";
                if (!next().equals("None")) {
                    throw fault("only None can follow 'is'");
                }
            }
            IntPredicate holds = requireNonNull(COMPARISONS.get(operator));
            Term left = last;
            Term right = atom();
            Term link = attributes -> Operand.of(holds.test(left.of(attributes).compareTo(right.of(attributes))));
            chain = chain == null ? link : both(chain, link);
            last = right;
        }
        return chain == null ? last : chain;
    }

    private Term atom() {
        if (skip("(")) {
            Term inner = disjunction();
            if (!skip(")")) {
                throw unexpected();
            }
            return inner;
        }
        String token = next();
        Term atom;
        if (token.equals("None")) {
            atom = attributes -> Operand.NONE;
        } else if (token.equals("True") || token.equals("False") || token.matches(Operand.NUMBER)) {
            atom = attributes -> Operand.coerced(token);
        } else if (token.length() > 1 && (token.startsWith("'") || token.startsWith("\""))) {
            atom = attributes -> new Operand(null, token.substring(1, token.length() - 1));
        } else if (token.matches(NAME) && !KEYWORDS.contains(token)) {
            atom = attributes -> Operand.coerced(attributes.get(token));
        } else {
            throw unexpected();
        }
        tokens.remove();
        return atom;
    }

    private String next() {
        return tokens.isEmpty() ? "" : tokens.element();
    }

    private boolean skip(String token) {
        return next().equals(token) && tokens.poll() != null;
    }

    private Refusal unexpected() {
        return fault(tokens.isEmpty() ? "it ends too early" : "unexpected " + next());
    }

    private Refusal fault(String cause) {
        return location.fault("bad cond \"" + Texts.start(text, 120) + "\": " + cause);
    }
}
