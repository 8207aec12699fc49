package pintail.jobdriver.journal;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.files.IoFailures;

/**
 * Reads a job's results by index. Its segments count as one file, laid end to end. Closing it only lets go of the open
 * file: it can be used again, and then reads just what is new. It passes over damage, and keeps a list of it.
 */
public final class JournalReader implements Closeable {
    private static final int MAX_DAMAGE_LISTED = 10;

    private final LogFolder folder;
    private final boolean indexed;
    private final Map<Integer, Long> indexOffsets = new HashMap<>();
    private final NavigableMap<Long, Integer> driverByStart = new TreeMap<>();
    private final SortedMap<Integer, Long> lengths = new TreeMap<>();
    private final Map<Integer, BasicFileAttributes> scanned = new HashMap<>();
    private final List<String> damage = new ArrayList<>();
    private JournalSummary summary = new JournalSummary();
    private ResultOffsets positions = new ResultOffsets();
    private SegmentLayout layout = SegmentLayout.NONE;
    private @Nullable EntryReader open;
    private int openDriver;

    /** It checks every record. */
    public JournalReader(LogFolder folder) {
        this(folder, false);
    }

    private JournalReader(LogFolder folder, boolean indexed) {
        this.folder = folder;
        this.indexed = indexed;
    }

    /**
     * It takes the indexes' word for the records that they cover, so it knows no tries, and finds damage only in what
     * it reads.
     */
    public static JournalReader indexed(LogFolder folder) {
        return new JournalReader(folder, true);
    }

    /** Takes in what has been written since the last call. After a failure, the reader is of no more use. */
    public void refresh() throws IOException {
        SegmentLayout latest = SegmentLayout.of(folder);
        Map<Integer, BasicFileAttributes> present = new HashMap<>();
        for (int driver : latest.drivers()) {
            if (Files.exists(folder.segment(driver))) {
                present.put(driver, Files.readAttributes(folder.segment(driver), BasicFileAttributes.class));
            }
        }
        if (!latest.equals(layout) || !onlyNewestHasGrown(present)) {
            close();
            layout = latest;
            summary = new JournalSummary();
            positions = new ResultOffsets();
            driverByStart.clear();
            lengths.clear();
            indexOffsets.clear();
            damage.clear();
        }
        scanned.clear();
        scanned.putAll(present);
        long start = 0;
        for (int driver : layout.drivers()) {
            if (driver == layout.newestDriver() || !lengths.containsKey(driver)) {
                driverByStart.put(start, driver);
                Long sealedLength = layout.sealedLength(driver);
                long read = scan(driver, start, sealedLength);
                lengths.put(driver, sealedLength == null ? read : sealedLength);
            }
            start += lengths.getOrDefault(driver, 0L);
        }
    }

    /** Any other change, such as a truncation or a repair, makes what was read worthless. */
    private boolean onlyNewestHasGrown(Map<Integer, BasicFileAttributes> present) {
        return present.keySet().equals(scanned.keySet())
                && present.entrySet().stream().allMatch(segment -> {
                    BasicFileAttributes before = requireNonNull(scanned.get(segment.getKey()));
                    BasicFileAttributes now = segment.getValue();
                    return now.size() == before.size()
                            ? now.lastModifiedTime().equals(before.lastModifiedTime())
                            : now.size() > before.size() && segment.getKey() == layout.newestDriver();
                });
    }

    /** Returns the offset up to which the segment has been read. */
    private long scan(int driver, long start, @Nullable Long sealedLength) throws IOException {
        long known = lengths.getOrDefault(driver, 0L);
        BasicFileAttributes file = scanned.get(driver);
        if (file == null) {
            note(folder.segment(driver) + " is missing");
            return 0;
        }
        if (known == 0 && isForeign(driver)) {
            return 0;
        }
        long limit = sealedLength == null ? Long.MAX_VALUE : sealedLength;
        if (indexed && Files.isRegularFile(folder.index(driver))) {
            known = new IndexScan(driver, start, known, Math.min(file.size(), limit)).run();
        }
        EntryReader segment = segment(driver, known);
        for (long at = segment.offset(); at < limit; at = segment.offset()) {
            try {
                JournalEntry entry = sealedLength == null ? segment.next() : segment.require();
                if (entry == null) {
                    break;
                }
                if (summary.add(entry)) {
                    positions.add((int) entry.number(), start + at);
                }
                if (at == 0) {
                    JournalHeader.of(entry, folder.segment(driver), folder.work());
                }
            } catch (DamageException passedOver) {
                note(IoFailures.reason(passedOver));
                if (segment.offset() == at) {
                    break;
                }
            }
        }
        return segment.offset();
    }

    /** Whether a sound header shows the segment to be another job's. */
    private boolean isForeign(int driver) throws IOException {
        JournalEntry first = null;
        try {
            first = segment(driver, 0).require();
            JournalHeader.of(first, folder.segment(driver), folder.work());
            return false;
        } catch (DamageException unsound) {
            boolean foreign = first != null && first.kind() == JournalEntry.Kind.HEADER;
            if (foreign) {
                note(IoFailures.reason(unsound));
            }
            return foreign;
        }
    }

    private void note(String found) {
        if (damage.size() < MAX_DAMAGE_LISTED && !damage.contains(found)) {
            damage.add(found);
        }
    }

    /** Takes in the records of one segment from {@code known} to {@code limit}, as far as its index has them. */
    private final class IndexScan implements JournalIndexBlock.Visitor {
        private final int driver;
        private final long base;
        private final long limit;
        private long known;

        IndexScan(int driver, long base, long known, long limit) {
            this.driver = driver;
            this.base = base;
            this.known = known;
            this.limit = limit;
        }

        /** Returns the offset from which the segment itself must be read. */
        long run() {
            try (EntryReader index = new EntryReader(folder.index(driver))) {
                if (JournalHeader.of(index.require(), folder.index(driver), folder.work())
                                .driver()
                        == driver) {
                    index.seek(indexOffsets.getOrDefault(driver, index.offset()));
                    for (JournalEntry block = index.next();
                            block != null && JournalIndexBlock.replay(block, this);
                            block = index.next()) {
                        indexOffsets.put(driver, index.offset());
                    }
                }
                return known;
            } catch (IOException scanTheRest) {
                return known;
            }
        }

        @Override
        public boolean visit(JournalEntry.Kind kind, long number, long start, long end) throws IOException {
            if (end <= known) {
                return true;
            }
            if (start != known || end > limit) {
                return false;
            }
            if (kind == JournalEntry.Kind.TOTAL
                    ? summary.add(segment(driver, start).require())
                    : summary.count(kind, number)) {
                positions.add((int) number, base + start);
            }
            known = end;
            return true;
        }
    }

    /** Of an index that the summary has a result for. It may find damage that the index hid, or that came later. */
    public JournalEntry result(long index) throws IOException {
        long position = positions.of((int) index);
        Map.Entry<Long, Integer> start = requireNonNull(driverByStart.floorEntry(position));
        EntryReader segment = segment(start.getValue(), position - start.getKey());
        JournalEntry result = segment.require();
        if (result.number() != index) {
            throw segment.damaged("the record before it is not where it was written");
        }
        return result;
    }

    private EntryReader segment(int driver, long offset) throws IOException {
        EntryReader reader = open;
        if (reader == null || openDriver != driver) {
            close();
            reader = new EntryReader(folder.segment(driver));
            open = reader;
            openDriver = driver;
        }
        reader.seek(offset);
        return reader;
    }

    public LogFolder folder() {
        return folder;
    }

    public JournalSummary summary() {
        return summary;
    }

    /** The first few places at which the journal is not as it was written, each as one line for the user. */
    public List<String> damage() {
        return List.copyOf(damage);
    }

    /** The newest sound one; null if there is none. */
    public @Nullable JournalHeader header() {
        return layout.header();
    }

    /** 0 if there is no journal yet. */
    public int newestDriver() {
        return layout.newestDriver();
    }

    /** How far each driver's segment holds whole records. */
    SortedMap<Integer, Long> lengths() {
        return new TreeMap<>(lengths);
    }

    @Override
    public void close() throws IOException {
        EntryReader reader = open;
        open = null;
        if (reader != null) {
            reader.close();
        }
    }
}
