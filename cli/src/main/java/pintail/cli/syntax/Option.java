package pintail.cli.syntax;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Durations;

/**
 * An option of a command.
 *
 * @param label stands for its value in the help; empty if it takes none
 * @param parser throws a {@code Refusal} for a bad value
 */
public record Option<T>(
        String name,
        String label,
        String help,
        Function<String, T> parser,
        @Nullable Alias<T> alias,
        boolean repeatable) {
    public static final Option<Boolean> HELP = flag("--help", "Show this help").alias("-h");
    public static final Option<Boolean> JSON = flag("--json", "Print JSON");

    /** A second name, under which a value may be written differently. */
    public record Alias<T>(String name, Function<String, T> parser) {}

    public static Option<Boolean> flag(String name, String help) {
        return of(name, "", help, Boolean::valueOf);
    }

    public static Option<String> text(String name, String label, String help) {
        return of(name, label, help, Function.identity());
    }

    /** For a duration that the head applies: it is checked here, and sent as it was typed. */
    public static Option<String> duration(String name, String help) {
        return of(name, "DURATION", help, text -> {
            Durations.parse(text);
            return text;
        });
    }

    public static Option<Integer> count(String name, String help, int min, int max) {
        return of(name, "N", help, text -> Counts.parse(text, min, max));
    }

    public static <T> Option<T> of(String name, String label, String help, Function<String, T> parser) {
        return new Option<>(name, label, help, parser, null, false);
    }

    public Option<T> alias(String other) {
        return alias(other, parser);
    }

    public Option<T> alias(String other, Function<String, T> otherParser) {
        return new Option<>(name, label, help, parser, new Alias<>(other, otherParser), repeatable);
    }

    public Option<T> repeated() {
        return new Option<>(name, label, help, parser, alias, true);
    }

    public boolean isFlag() {
        return label.isEmpty();
    }

    /** Only DUCC's commands have such options. A value that is left out is empty. */
    public boolean valueIsOptional() {
        return label.startsWith("[");
    }

    public List<String> names() {
        return alias == null ? List.of(name) : List.of(name, alias.name());
    }

    /** Reads a value that was given under one of its {@link #names}. */
    public T parse(String usedName, String text) {
        return alias != null && alias.name().equals(usedName) ? alias.parser().apply(text) : parser.apply(text);
    }
}
