package pintail.orchestrator.classes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Sizes;
import pintail.resourcemanager.classes.ClassesParser;

/** One reading of a classes file and the files that it names, which remembers what it found in each. */
public final class ClassesOnDisk {
    private static final long MAX_FILE_BYTES = 16 * Sizes.MIB;

    private final Path file;
    private final Map<String, Content> contents = new HashMap<>();
    private ClassesParser.@Nullable Parsed parsed;
    private String error = "";

    private record Content(@Nullable String text, @Nullable String failure) {}

    public ClassesOnDisk(Path file) {
        this.file = file;
        try {
            parsed = ClassesParser.parse(String.valueOf(file.getFileName()), this::textOf)
                    .orElse(null);
        } catch (Refusal refusal) {
            error = refusal.getMessage();
        }
    }

    /** Empty if there is no classes file; refuses a bad one. */
    public Optional<ClassesParser.Parsed> classes() {
        if (!error.isEmpty()) {
            throw Refusal.invalid(error);
        }
        return Optional.ofNullable(parsed);
    }

    /** Whether each file is still as it was read. */
    boolean current() {
        return contents.entrySet().stream()
                .allMatch(known -> read(known.getKey()).equals(known.getValue()));
    }

    private Optional<String> textOf(String name) {
        Content content = contents.computeIfAbsent(name, this::read);
        if (content.failure() != null) {
            throw Refusal.invalid(Texts.oneLine("cannot read " + name + ": " + content.failure()));
        }
        return Optional.ofNullable(content.text());
    }

    private Content read(String name) {
        try {
            Path path = file.resolveSibling(name);
            if (Files.size(path) > MAX_FILE_BYTES || !Files.isRegularFile(path)) {
                return new Content(null, "it is not a plain file of at most " + Sizes.format(MAX_FILE_BYTES));
            }
            return new Content(new String(Files.readAllBytes(path), UTF_8), null);
        } catch (NoSuchFileException missing) {
            return new Content(null, null);
        } catch (AccessDeniedException closed) {
            return new Content(null, "permission denied");
        } catch (IOException | InvalidPathException failure) {
            return new Content(null, String.valueOf(failure.getMessage()));
        }
    }
}
