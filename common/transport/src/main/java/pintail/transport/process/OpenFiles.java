package pintail.transport.process;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Names what a process has open, such as {@code pipe:[12]} or a path, without touching the files themselves. */
public final class OpenFiles {
    private OpenFiles() {}

    /** Empty if the descriptor is closed, or the process is gone or another user's. */
    public static String of(long pid, int descriptor) {
        return target(Path.of("/proc/" + pid + "/fd/" + descriptor));
    }

    public static Stream<String> of(long pid) {
        return Stream.of(requireNonNullElse(new File("/proc/" + pid + "/fd").listFiles(), new File[0]))
                .map(link -> target(link.toPath()));
    }

    private static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException closed) {
            return "";
        }
    }
}
