package pintail.transport.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All live processes, from one pass over /proc that began at {@code nanos}. */
public record ProcessTable(long nanos, Map<Long, ProcessStat> byPid) {
    private static final Duration MAX_AGE = Duration.ofMillis(200);
    private static @Nullable ProcessTable latest;

    /** One pass serves all the shares that ask at about the same time. */
    public static ProcessTable recent() {
        return since(System.nanoTime() - MAX_AGE.toNanos());
    }

    /** From a pass that began at that time or later. Threads that ask during one pass share the next. */
    public static synchronized ProcessTable since(long nanos) {
        if (latest == null || latest.nanos - nanos < 0) {
            latest = scan();
        }
        return latest;
    }

    public static ProcessTable scan() {
        long began = System.nanoTime();
        try (Stream<Path> entries = Files.list(Path.of("/proc"))) {
            Map<Long, ProcessStat> byPid = new LinkedHashMap<>();
            entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> Character.isDigit(name.charAt(0)))
                    .flatMap(name -> ProcessStat.of(Long.parseLong(name)).stream())
                    .forEach(process -> byPid.put(process.id().pid(), process));
            return new ProcessTable(began, byPid);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
