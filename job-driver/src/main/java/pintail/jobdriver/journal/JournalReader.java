package pintail.jobdriver.journal;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a job's results by index. Its segments count as one file, laid end to end. Closing it only lets go of the open
 * file: it can be used again, and then reads just what is new.
 */
public final class JournalReader implements Closeable {
    private final LogFolder folder;
    private final boolean indexed;
    private final Map<Integer, Long> indexOffsets = new HashMap<>();
    private final NavigableMap<Long, Integer> driverByStart = new TreeMap<>();
    private final SortedMap<Integer, Long> lengths = new TreeMap<>();
    private Summary summary = new Summary();
    private Positions positions = new Positions();
    private @Nullable Header header;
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

    /** It takes the indexes' word for the records that they cover, so it knows no tries, and finds damage only in what it reads. */
    public static JournalReader indexed(LogFolder folder) {
        return new JournalReader(folder, true);
    }

    /** Takes in what has been written since the last call. After a failure, the reader is of no more use. */
    public void refresh() throws IOException {
        Header newest = newestHeader();
        if (!Objects.equals(newest, header)) {
            header = newest;
            summary = new Summary();
            positions = new Positions();
            driverByStart.clear();
            lengths.clear();
            indexOffsets.clear();
        }
        if (newest != null) {
            long start = 0;
            for (Map.Entry<Integer, Long> sealed : newest.sealed().entrySet()) {
                scan(sealed.getKey(), start, sealed.getValue());
                start += sealed.getValue();
            }
            scan(newest.driver(), start, null);
        }
    }

    /** A segment with no whole header is that of a driver that never got going. */
    private @Nullable Header newestHeader() throws IOException {
        for (int driver : folder.drivers()) {
            Entry first = segment(driver, 0).next();
            if (first != null) {
                return Header.of(first, folder.segment(driver), folder.work());
            }
        }
        return null;
    }

    private void scan(int driver, long start, @Nullable Long sealedLength) throws IOException {
        driverByStart.put(start, driver);
        long known = lengths.getOrDefault(driver, 0L);
        if (indexed && Files.isRegularFile(folder.index(driver))) {
            long size = Files.size(folder.segment(driver));
            known = new Skim(driver, start, known, sealedLength == null ? size : Math.min(size, sealedLength)).run();
        }
        EntryReader segment = segment(driver, known);
        for (long at = segment.offset(); sealedLength == null || at < sealedLength; at = segment.offset()) {
            Entry entry = sealedLength == null ? segment.next() : segment.require();
            if (entry == null) {
                break;
            }
            if (entry.kind() == Entry.Kind.HEADER) {
                Header.of(entry, folder.segment(driver), folder.work());
            } else if (summary.add(entry)) {
                positions.add((int) entry.number(), start + at);
            }
        }
        lengths.put(driver, segment.offset());
    }

    /** Takes in the records of one segment from {@code known} to {@code limit}, as far as its index has them. */
    private final class Skim implements Outline.Visitor {
        private final int driver;
        private final long base;
        private final long limit;
        private long known;

        Skim(int driver, long base, long known, long limit) {
            this.driver = driver;
            this.base = base;
            this.known = known;
            this.limit = limit;
        }

        /** Returns the offset from which the segment itself must be read. */
        long run() {
            try (EntryReader index = new EntryReader(folder.index(driver))) {
                if (Header.of(index.require(), folder.index(driver), folder.work())
                                .driver()
                        == driver) {
                    index.seek(indexOffsets.getOrDefault(driver, index.offset()));
                    for (Entry outline = index.next();
                            outline != null && Outline.replay(outline, this);
                            outline = index.next()) {
                        indexOffsets.put(driver, index.offset());
                    }
                }
                return known;
            } catch (IOException scanTheRest) {
                return known;
            }
        }

        @Override
        public boolean visit(Entry.Kind kind, long number, long start, long end) throws IOException {
            if (end <= known) {
                return true;
            }
            if (start != known || end > limit) {
                return false;
            }
            if (kind == Entry.Kind.TOTAL
                    ? summary.add(segment(driver, start).require())
                    : summary.count(kind, number)) {
                positions.add((int) number, base + start);
            }
            known = end;
            return true;
        }
    }

    /** Of an index that the summary has a result for. */
    public Entry result(long index) throws IOException {
        long position = positions.of((int) index);
        Map.Entry<Long, Integer> start = requireNonNull(driverByStart.floorEntry(position));
        return segment(start.getValue(), position - start.getKey()).require();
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

    public Summary summary() {
        return summary;
    }

    /** That of the newest segment; null if there is no journal yet. */
    public @Nullable Header header() {
        return header;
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
