package pintail.jobdriver.journal;

import java.io.IOException;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The segments that make up a journal, as the newest sound header lists them.
 *
 * @param header null if no segment has a sound one
 * @param drivers oldest first, with those after the header's, whose own headers are damaged
 */
record SegmentLayout(@Nullable JournalHeader header, List<Integer> drivers) {
    static final SegmentLayout NONE = new SegmentLayout(null, List.of());

    /** A segment without one whole line is that of a driver that never got going. */
    static SegmentLayout of(LogFolder folder) throws IOException {
        SortedSet<Integer> drivers = new TreeSet<>();
        for (int driver : folder.drivers()) {
            try (EntryReader segment = new EntryReader(folder.segment(driver))) {
                JournalEntry first = segment.next();
                if (first != null) {
                    JournalHeader header = JournalHeader.of(first, folder.segment(driver), folder.work());
                    drivers.add(driver);
                    drivers.addAll(header.sealed().keySet());
                    return new SegmentLayout(header, List.copyOf(drivers));
                }
            } catch (DamageException namedByTheScan) {
                drivers.add(driver);
            }
        }
        return new SegmentLayout(null, List.copyOf(drivers));
    }

    /** 0 if there is no segment. */
    int newestDriver() {
        return drivers.isEmpty() ? 0 : drivers.get(drivers.size() - 1);
    }

    /** Null for a segment that is read to its end. */
    @Nullable
    Long sealedLength(int driver) {
        return header == null ? null : header.sealed().get(driver);
    }
}
