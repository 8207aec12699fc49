package pintail.cli.submit;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Failure;
import pintail.cli.shell.TextFiles;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Spelling;
import pintail.protocol.QuotedList;
import pintail.protocol.Refusal;
import pintail.protocol.api.WorkOption;

/** A DUCC specification: Java properties whose keys are a command's options. */
final class SpecificationFile {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]*)}");
    private static final Map<String, String> RENAMED = Map.of("process_thread_count", "process_pipeline_count");
    private static final List<String> YES = List.of("", "true", "t", "yes", "y", "1");
    private static final List<String> NO = List.of("false", "f", "no", "n", "0");
    private static final String COMMAND = WorkOption.COMMAND.key();

    private final Path file;
    private final Caller caller;
    private final Map<String, Option<?>> optionsByKey = new LinkedHashMap<>();

    SpecificationFile(Path file, List<Option<?>> options, Caller caller) {
        this.file = file;
        this.caller = caller;
        options.forEach(option -> option.names().forEach(name -> optionsByKey.put(key(name), option)));
    }

    private static String key(String optionName) {
        return optionName.replaceFirst("^-+", "").replace('-', '_');
    }

    Arguments read() throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(TextFiles.read(file)));
        } catch (IllegalArgumentException malformed) {
            throw Failure.usage(file + ": a backslash and u must be followed by four hex digits");
        }
        Map<String, List<Arguments.Given>> given = new LinkedHashMap<>();
        List<String> command = List.of();
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
            String written = properties.getProperty(key);
            // Blanks at the end of a line cannot be seen, but a value of blanks alone is meant: a column separator.
            String value = expand(written.isBlank() ? written : written.strip());
            if (key.equals(COMMAND)) {
                command = QuotedList.split(value);
            } else {
                add(given, key, value);
            }
        }
        return new Arguments(given, command);
    }

    private void add(Map<String, List<Arguments.Given>> given, String written, String value) {
        String key = RENAMED.getOrDefault(written, written).replace('-', '_');
        Option<?> option = optionsByKey.get(key);
        if (option == null) {
            List<String> known = new ArrayList<>(optionsByKey.keySet());
            known.add(COMMAND);
            throw Failure.usage(file + ": unknown key '" + written + "': "
                    + Spelling.hint(key, known, "the keys are the options of `ducc submit --help`"));
        }
        String name = key(option.name()).equals(key) ? option.name() : "--" + key;
        try {
            List<String> texts = texts(option, name, value);
            texts.forEach(text -> option.parse(name, text));
            List<Arguments.Given> uses =
                    texts.stream().map(text -> new Arguments.Given(name, text)).toList();
            if (given.put(option.name(), uses) != null) {
                throw Refusal.invalid("it is also given under another name");
            }
        } catch (Refusal bad) {
            throw Failure.usage(file + ": " + written + ": " + bad.getMessage());
        }
    }

    private static List<String> texts(Option<?> option, String name, String value) {
        if (!option.isFlag()) {
            // A key cannot be repeated, so it takes a list. DUCC's own names take one already.
            return option.repeatable() && name.equals(option.name()) ? QuotedList.split(value) : List.of(value);
        }
        String answer = value.toLowerCase(Locale.ROOT);
        if (!YES.contains(answer) && !NO.contains(answer)) {
            throw Refusal.invalid("'" + value + "' is neither true nor false");
        }
        return YES.contains(answer) ? List.of("true") : List.of();
    }

    private String expand(String value) {
        return PLACEHOLDER.matcher(value).replaceAll(placeholder -> {
            String found = lookUp(placeholder.group(1));
            if (found == null) {
                caller.terminal().note("WARN: undefined placeholder " + placeholder.group() + " not replaced");
            }
            return Matcher.quoteReplacement(requireNonNullElse(found, placeholder.group()));
        });
    }

    private @Nullable String lookUp(String name) {
        if (name.equals("DUCC_HOME")) {
            return caller.installation().toString();
        }
        // A file that another user wrote must not be able to draw an administrator's variables into their work.
        return caller.acting()
                ? null
                : System.getProperties().getProperty(name, caller.environment().get(name));
    }
}
