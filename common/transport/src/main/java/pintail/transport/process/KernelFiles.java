package pintail.transport.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import pintail.protocol.files.IoFailures;

/**
 * Reads and writes the small text files of /proc and /sys, which vanish with the process or cgroup that they describe.
 */
public final class KernelFiles {
    private KernelFiles() {}

    /** Empty if the file is gone. Any other failure is thrown, so that it never passes for an exit. */
    public static String read(Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            return new String(content.readAllBytes(), UTF_8);
        } catch (NoSuchFileException gone) {
            return "";
        } catch (IOException failure) {
            if (Files.exists(file)) {
                throw new UncheckedIOException(failure);
            }
            return "";
        }
    }

    /** The words of a file of one line, such as a list of controllers. */
    public static List<String> words(Path file) {
        return List.of(read(file).strip().split(" ", -1));
    }

    /** The one number in a file; 0 if the file is gone. */
    public static long number(Path file) {
        String text = read(file).strip();
        return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    /** The number on the line that reads {@code KEY 12} or {@code KEY 12 kB}; 0 if there is none. */
    public static long field(String text, String key) {
        for (String line : text.lines().toList()) {
            if (line.startsWith(key)
                    && line.length() > key.length()
                    && Character.isWhitespace(line.charAt(key.length()))) {
                return Long.parseLong(
                        line.substring(key.length()).replace("kB", "").strip());
            }
        }
        return 0;
    }

    public static void write(Path file, Object value) throws IOException {
        try {
            Files.writeString(file, value.toString(), StandardOpenOption.WRITE);
        } catch (IOException refused) {
            throw new IOException(
                    "cannot write " + value + " to " + file + " (" + IoFailures.reason(refused) + ")", refused);
        }
    }
}
