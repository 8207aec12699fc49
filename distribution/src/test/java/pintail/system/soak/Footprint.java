package pintail.system.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import pintail.protocol.units.Sizes;
import pintail.system.support.Shell;
import pintail.system.support.Victim;

/** What a daemon holds. {@code heap} has the bytes of each class that survive a full collection. */
record Footprint(Map<String, Long> heap, long threads, long descriptors) {
    private static final Pattern ROW = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");

    static Footprint of(Victim daemon, Shell shell) {
        String histogram = shell.with("DAEMON", Long.toString(daemon.pid()))
                .bash("\"$JAVA_HOME/bin/jcmd\" \"$DAEMON\" GC.class_histogram")
                .succeeded()
                .out();
        Map<String, Long> heap = ROW.matcher(histogram)
                .results()
                .collect(Collectors.toMap(row -> row.group(2), row -> Long.valueOf(row.group(1)), Long::sum));
        assertThat(heap).as(histogram).isNotEmpty();
        return new Footprint(heap, entries(daemon, "task"), entries(daemon, "fd"));
    }

    private static long entries(Victim daemon, String folder) {
        return Path.of("/proc/" + daemon.pid(), folder).toFile().list().length;
    }

    long heapBytes() {
        return heap.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The classes that have grown most, to lead to a leak. */
    List<String> growthSince(Footprint before) {
        return heap.entrySet().stream()
                .map(now -> Map.entry(now.getKey(), now.getValue() - before.heap.getOrDefault(now.getKey(), 0L)))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(8)
                .map(Object::toString)
                .toList();
    }

    @Override
    public String toString() {
        return "%,d K of heap, %d threads, %d descriptors".formatted(heapBytes() / Sizes.KIB, threads, descriptors);
    }
}
