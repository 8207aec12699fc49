package pintail.cli.pools;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Pairs;
import pintail.cli.syntax.Syntax;
import pintail.protocol.PoolPath;
import pintail.protocol.api.PoolChange;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;

/** The options that set a pool's fields, wherever in the tree it is. */
final class PoolOptions {
    private static final Option<List<Map.Entry<String, String>>> QUOTA =
            Pairs.amounts("--quota", "The most that it may use; R=none takes a bound away", PoolChange.NONE);
    private static final Option<List<Map.Entry<String, String>>> GUARANTEE =
            Pairs.amounts("--guarantee", "What it may take back from others; R=none likewise", PoolChange.NONE);
    private static final Option<String> VALIDITY = Option.of(
            "--validity",
            "D",
            "How long after its creation it admits work; -1 or none for no end",
            PoolOptions::validity);
    private static final Option<String> POLICY =
            choice("--policy", "Whether its children's quotas may sum past its own", "elastic", "inelastic");
    private static final Option<List<String>> USERS =
            Option.of("--users", "U,...", "Who may use it; '*' for all who may use its parent", Texts::commaSeparated);
    private static final Option<Map.Entry<String, List<Map.Entry<String, String>>>> USER_LIMIT = Option.of(
                    "--user-limit",
                    "U:R=V,...",
                    "The most for user U, or with '*' for each user; U:none lifts it",
                    PoolOptions::userLimit)
            .repeated();
    private static final Option<List<Map.Entry<String, String>>> TAG =
            Pairs.single("--tag", "A label with no effect; K= takes it away");
    private static final Option<String> ORDER =
            choice("--order", "Whose turn comes first", "fair", "fifo", PoolChange.INHERIT);
    private static final Option<String> PLACEMENT =
            choice("--placement", "Which node is taken first", "spread", "pack", PoolChange.INHERIT);

    static final List<Option<?>> FIELDS =
            List.of(QUOTA, GUARANTEE, VALIDITY, POLICY, USERS, USER_LIMIT, TAG, ORDER, PLACEMENT);

    private PoolOptions() {}

    static Syntax syntax(String examples, String... operands) {
        return new Syntax(Syntax.Operands.named(operands), List.of(Option.JSON), examples).with(FIELDS);
    }

    private static Option<String> choice(String name, String help, String... choices) {
        return Option.of(name, "WORD", help + ": " + String.join(", ", choices), text -> {
            if (!List.of(choices).contains(text.toLowerCase(Locale.ROOT))) {
                throw Refusal.invalid("'" + text + "' is not " + String.join(" or ", choices));
            }
            return text;
        });
    }

    private static String validity(String text) {
        if (!text.equals("-1") && !text.equalsIgnoreCase(PoolChange.NONE)) {
            Durations.parse(text);
        }
        return text;
    }

    private static Map.Entry<String, List<Map.Entry<String, String>>> userLimit(String text) {
        String[] sides = text.split(":", 2);
        if (sides.length < 2 || sides[0].isBlank()) {
            throw Refusal.invalid("'" + text + "' is not a user's limit, like ann:memory=8G,cpus=4");
        }
        boolean lifted = sides[1].equalsIgnoreCase(PoolChange.NONE);
        return Map.entry(sides[0].strip(), lifted ? List.of() : Pairs.parseAmounts(sides[1], PoolChange.NONE));
    }

    static PoolChange change(PoolPath path, Arguments arguments) {
        Map<String, @Nullable Map<String, @Nullable String>> limits = new TreeMap<>();
        Pairs.distinct(USER_LIMIT, arguments.all(USER_LIMIT))
                .forEach((user, amounts) -> limits.put(user, new TreeMap<>(Pairs.distinct(USER_LIMIT, amounts))));
        return new PoolChange(
                path.value(),
                Pairs.given(arguments, QUOTA),
                Pairs.given(arguments, GUARANTEE),
                arguments.get(POLICY).orElse(null),
                arguments.get(VALIDITY).orElse(null),
                arguments.get(USERS).orElse(null),
                limits,
                Pairs.given(arguments, TAG),
                arguments.get(ORDER).orElse(null),
                arguments.get(PLACEMENT).orElse(null));
    }
}
