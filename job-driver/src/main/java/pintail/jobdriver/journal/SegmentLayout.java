package pintail.jobdriver.journal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The segments that make up a journal: those that a retry has linked, and then the job's own, as the newest sound
 * header lists them.
 *
 * @param header null if none of the job's own segments has a sound one
 * @param segments oldest first, with those after the header's, whose own headers are damaged
 */
record SegmentLayout(@Nullable JournalHeader header, List<Segment> segments) {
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
                    return of(folder, header, drivers);
                }
            } catch (DamageException namedByTheScan) {
                drivers.add(driver);
            }
        }
        return of(folder, null, drivers);
    }

    private static SegmentLayout of(LogFolder folder, @Nullable JournalHeader header, SortedSet<Integer> drivers)
            throws IOException {
        List<Segment> segments = new ArrayList<>();
        if (header == null || header.retryOf() != null) {
            segments.addAll(LinkedFiles.segmentsIn(folder));
        }
        for (int driver : drivers) {
            Long sealedLength = header == null ? null : header.sealed().get(driver);
            segments.add(new Segment(folder.segment(driver), folder.work(), driver, sealedLength));
        }
        return new SegmentLayout(header, List.copyOf(segments));
    }

    /** 0 if the job has no segment of its own. */
    int newestDriver() {
        return segments.isEmpty() ? 0 : segments.get(segments.size() - 1).driver();
    }

    /** Whether this is the segment to which a driver may still be adding results. */
    boolean grows(Segment segment) {
        return !segment.linked() && segment.driver() == newestDriver();
    }

    long linkedCount() {
        return segments.stream().filter(Segment::linked).count();
    }
}
