package pintail.ducc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.DuccSettings;
import pintail.cli.submit.LocalLogFolder;
import pintail.cli.submit.WorkFlags;
import pintail.cli.submit.WorkRequest;
import pintail.cli.syntax.Arguments;
import pintail.client.Failure;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.QuotedList;

/** Writes the two files in a log folder that hold the settings as they were given and as they took effect. */
final class SavedSpecification {
    private static final String ASKED_BY = "DUCC_SAVE_SPECIFICATION";

    interface FolderMaker {
        Path make() throws IOException;
    }

    private SavedSpecification() {}

    /** Writes them if they are asked for. Returns a warning if that failed, since the work goes on without them. */
    static Optional<String> write(
            FolderMaker folderMaker,
            String name,
            Arguments arguments,
            WorkRequest request,
            String schedulingClass,
            Invoker caller) {
        if (!caller.environment().containsKey(ASKED_BY)
                && !request.environment().containsKey(ASKED_BY)) {
            return Optional.empty();
        }
        try {
            Path folder = folderMaker.make();
            store(DuccSettings.written(arguments), folder.resolve("specified-by-user.properties"));
            store(effective(arguments, request, schedulingClass), folder.resolve(name + ".properties"));
            return Optional.empty();
        } catch (IOException problem) {
            return Optional.of(
                    "the specification was not saved: " + Failure.of(problem).getMessage());
        }
    }

    private static Map<String, String> effective(Arguments arguments, WorkRequest request, String schedulingClass) {
        Map<WorkOption, String> settled = new EnumMap<>(WorkOption.class);
        for (WorkOption key : List.of(WorkOption.DESCRIPTION, WorkOption.CLASSPATH)) {
            request.text(key).ifPresent(text -> settled.put(key, text));
        }
        if (!request.has(WorkOption.PING_CLASS) || request.has(WorkOption.COMMAND)) {
            settled.put(WorkOption.MEMORY, request.text(WorkOption.MEMORY).orElse(WorkRequest.DUCC_MEMORY));
        }
        settled.put(WorkOption.CLASS, schedulingClass);
        settled.put(WorkOption.WORKING_DIRECTORY, request.workingFolder().toString());
        settled.put(WorkOption.LOG_DIR, request.logParent().toString());
        settled.put(
                WorkOption.ENV,
                QuotedList.join(request.environment().entrySet().stream()
                        .map(pair -> pair.getKey() + "=" + pair.getValue())
                        .toList()));
        Arguments effective = arguments;
        for (Map.Entry<WorkOption, String> setting : settled.entrySet()) {
            effective = effective.with(WorkFlags.option(setting.getKey()), setting.getValue());
        }
        return DuccSettings.written(effective);
    }

    private static void store(Map<String, String> settings, Path file) throws IOException {
        Properties properties = new Properties();
        settings.forEach(properties::setProperty);
        // Written to bytes, properties are in ASCII.
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        properties.store(text, null);
        LocalLogFolder.write(file, text.toString(UTF_8));
    }
}
