package pintail.cli.submit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.PropertiesText;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.client.Failure;
import pintail.client.TextFiles;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.Refusal;

/** A DUCC specification: Java properties whose keys are a command's options. */
public final class SpecificationFile {
    /** A column separator may be a blank or a tab. */
    private static final Set<String> LITERAL = Set.of(WorkOption.COLSEP.key());

    private static final Pattern COMMENT = Pattern.compile("\\s#\\s");

    private SpecificationFile() {}

    /** What was typed, over the settings of the file that {@code naming} names, if it does. */
    public static Arguments withDefaults(
            Arguments typed, Option<String> naming, List<Option<?>> options, String command, Invoker caller)
            throws IOException {
        Optional<String> name = typed.get(naming);
        if (name.isEmpty() || (name.get().isEmpty() && naming.valueIsOptional())) {
            return typed;
        }
        Path file = caller.folder().resolve(name.get());
        String text = TextFiles.read(file);
        if (text.isBlank()) {
            caller.terminal().warnAsDucc(file + " is empty");
        }
        DuccSettings settings = new DuccSettings(
                options.stream()
                        .filter(option -> !option.name().equals(naming.name()))
                        .toList(),
                caller);
        try {
            PropertiesText.parse(text, LITERAL).forEach((key, value) -> {
                if (!settings.knows(key)) {
                    throw Refusal.invalid("unknown key '" + key + "': " + settings.hint(key, command));
                }
                if (COMMENT.matcher(value).find() && !key.equals(WorkOption.SHELL.key())) {
                    caller.terminal()
                            .warnAsDucc(file + ": " + key
                                    + ": the # is part of the value; a comment needs a line of its own");
                }
                settings.add(key, value);
            });
        } catch (Refusal bad) {
            throw Failure.usage(file + ": " + bad.getMessage());
        }
        return typed.over(settings.arguments());
    }
}
