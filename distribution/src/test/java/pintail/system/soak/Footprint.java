package pintail.system.soak;

import java.nio.file.Path;
import java.util.Comparator;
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

    /** Classes of the JDK and arrays of primitives, which make up most of H2's page cache, and H2's own. */
    private static final Pattern SHARED_WITH_CACHE = Pattern.compile("\\[+.|(\\[+L)?(java|jdk|sun|org\\.h2)\\..*");

    /** The serial collector may leave garbage as filler arrays, except in every fourth full collection. */
    static Footprint of(Victim daemon, Shell shell) {
        String histograms = shell.with("DAEMON", Long.toString(daemon.pid()))
                .bash("\"$JAVA_HOME/bin/jcmd\" \"$DAEMON\" -f <(yes GC.class_histogram | head -4)")
                .succeeded()
                .out();
        return Pattern.compile("(?m)^Total")
                .splitAsStream(histograms)
                .map(histogram -> ROW.matcher(histogram)
                        .results()
                        .collect(Collectors.toMap(row -> row.group(2), row -> Long.valueOf(row.group(1)), Long::sum)))
                .filter(heap -> !heap.isEmpty())
                .map(heap -> new Footprint(heap, entries(daemon, "task"), entries(daemon, "fd")))
                .min(Comparator.comparingLong(Footprint::heapBytes))
                .orElseThrow(() -> new AssertionError(histograms));
    }

    /** The bytes in objects of Pintail's classes and its libraries', which the filling of H2's cache does not move. */
    long objectBytes() {
        return heap.entrySet().stream()
                .filter(type -> !SHARED_WITH_CACHE.matcher(type.getKey()).matches())
                .mapToLong(Map.Entry::getValue)
                .sum();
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
        return "%,d K of heap (%,d K in objects), %d threads, %d descriptors"
                .formatted(heapBytes() / Sizes.KIB, objectBytes() / Sizes.KIB, threads, descriptors);
    }
}
