package pintail.cli.syntax;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the user gave a command. Every value has been checked by its option's parser.
 *
 * @param options by each option's main name
 */
public record Arguments(Map<String, List<Given>> options, List<String> operands) {
    /** One use of an option, under the name that the user chose. */
    public record Given(String name, String text) {}

    public List<Given> given(Option<?> option) {
        return options.getOrDefault(option.name(), List.of());
    }

    public boolean has(Option<?> option) {
        return !given(option).isEmpty();
    }

    public <T> List<T> all(Option<T> option) {
        return given(option).stream()
                .map(use -> option.parse(use.name(), use.text()))
                .toList();
    }

    public <T> Optional<T> get(Option<T> option) {
        return all(option).stream().findFirst();
    }

    /** The id or {@code last} of a command that takes one. */
    public String id() {
        return operands.get(0);
    }

    /** These arguments, with whole values from {@code defaults} for whatever they leave out. */
    public Arguments over(Arguments defaults) {
        Map<String, List<Given>> merged = new LinkedHashMap<>(defaults.options);
        merged.putAll(options);
        return new Arguments(merged, operands.isEmpty() ? defaults.operands : operands);
    }

    /** These arguments, with an option set as if it had been given under its last name. */
    public Arguments with(Option<?> option, String text) {
        Given use = new Given(option.names().get(option.names().size() - 1), text);
        return new Arguments(Map.of(option.name(), List.of(use)), operands).over(this);
    }

    /** Whether a flag was given as false, as DUCC's can be. */
    public boolean isSetFalse(Option<?> flag) {
        return options.containsKey(flag.name()) && !has(flag);
    }
}
