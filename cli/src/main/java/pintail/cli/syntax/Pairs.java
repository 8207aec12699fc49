package pintail.cli.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.client.Failure;
import pintail.protocol.Resources;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Options whose values are written {@code K=V}. */
public final class Pairs {
    private Pairs() {}

    /** Takes one pair at each use, so that a value may hold commas. */
    public static Option<List<Map.Entry<String, String>>> single(String name, String help) {
        return Option.of(name, "K=V", help, text -> List.of(parse(text))).repeated();
    }

    /** Takes {@code R=V,...}. An amount that is {@code none} or empty is sent as {@code unset}. */
    public static Option<List<Map.Entry<String, String>>> amounts(String name, String help, String unset) {
        return Option.of(name, "R=V,...", help, text -> parseAmounts(text, unset))
                .repeated();
    }

    public static List<Map.Entry<String, String>> parseAmounts(String text, String unset) {
        List<Map.Entry<String, String>> amounts = new ArrayList<>();
        for (String written : Texts.commaSeparated(text)) {
            Map.Entry<String, String> pair = parse(written);
            if (pair.getValue().isEmpty() || pair.getValue().equalsIgnoreCase("none")) {
                amounts.add(Map.entry(pair.getKey(), unset));
            } else {
                Resources.parse(pair.getKey(), pair.getValue());
                amounts.add(pair);
            }
        }
        if (amounts.isEmpty()) {
            throw Refusal.invalid("it names no resource: write it like memory=64G,cpus=8");
        }
        return amounts;
    }

    public static Map.Entry<String, String> parse(String text) {
        String[] sides = text.split("=", 2);
        if (sides.length < 2 || sides[0].isBlank()) {
            throw Refusal.invalid("'" + text + "' is not of the form K=V");
        }
        return Map.entry(sides[0].strip(), sides[1].strip());
    }

    /** All the uses of an option, or null if there are none. */
    public static @Nullable SortedMap<String, String> given(
            Arguments arguments, Option<List<Map.Entry<String, String>>> option) {
        List<Map.Entry<String, String>> pairs =
                arguments.all(option).stream().flatMap(List::stream).toList();
        return pairs.isEmpty() ? null : distinct(option, pairs);
    }

    public static <V> SortedMap<String, V> distinct(Option<?> option, List<Map.Entry<String, V>> pairs) {
        SortedMap<String, V> all = new TreeMap<>();
        for (Map.Entry<String, V> pair : pairs) {
            if (all.put(pair.getKey(), pair.getValue()) != null) {
                throw Failure.usage(option.name() + ": " + pair.getKey() + " is given twice");
            }
        }
        return all;
    }
}
