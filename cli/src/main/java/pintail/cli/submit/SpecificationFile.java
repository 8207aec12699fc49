package pintail.cli.submit;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeSet;
import java.util.regex.Pattern;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Failure;
import pintail.cli.shell.TextFiles;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.Refusal;

/** A DUCC specification: Java properties whose keys are a command's options. */
public final class SpecificationFile {
    /** Blanks after the backslash that continues a line. In a column separator they are the value. */
    private static final Pattern HIDDEN_BLANKS = Pattern.compile("(?m)^(?![ \\t]*colsep)(.*(?<!\\\\)\\\\)[ \\t]+$");

    private SpecificationFile() {}

    /** What was typed, over the settings of the file that {@code naming} names, if it does. */
    public static Arguments beneath(
            Arguments typed, Option<String> naming, List<Option<?>> options, String command, Caller caller)
            throws IOException {
        Optional<String> name = typed.get(naming);
        if (name.isEmpty() || (name.get().isEmpty() && naming.valueIsOptional())) {
            return typed;
        }
        Path file = caller.folder().resolve(name.get());
        Properties properties = load(file);
        DuccSettings settings = new DuccSettings(
                options.stream()
                        .filter(option -> !option.name().equals(naming.name()))
                        .toList(),
                caller);
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
            if (!settings.knows(key)) {
                throw Failure.usage(file + ": unknown key '" + key + "': " + settings.hint(key, command));
            }
            String value = properties.getProperty(key);
            try {
                // Blanks at the end of a line cannot be seen, but a value of blanks alone is meant: a column separator.
                settings.add(key, value.isBlank() ? value : value.strip());
            } catch (Refusal bad) {
                throw Failure.usage(file + ": " + bad.getMessage());
            }
        }
        return typed.over(settings.arguments());
    }

    private static Properties load(Path file) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(
                    new StringReader(HIDDEN_BLANKS.matcher(TextFiles.read(file)).replaceAll("$1")));
        } catch (IllegalArgumentException malformed) {
            throw Failure.usage(file + ": a backslash and u must be followed by four hex digits");
        }
        return properties;
    }
}
