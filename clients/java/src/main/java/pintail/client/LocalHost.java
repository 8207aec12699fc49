package pintail.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The machine on which this JVM runs. */
public final class LocalHost {
    private LocalHost() {}

    /** From the kernel, since the JDK would ask the name service. */
    public static String name() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
