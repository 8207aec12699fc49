package pintail.jobdriver.journal;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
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
    private final NavigableMap<Long, Integer> driverByStart = new TreeMap<>();
    private final SortedMap<Integer, Long> lengths = new TreeMap<>();
    private Summary summary = new Summary();
    private Positions positions = new Positions();
    private @Nullable Header header;
    private @Nullable EntryReader open;
    private int openDriver;

    public JournalReader(LogFolder folder) {
        this.folder = folder;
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
        EntryReader segment = segment(driver, lengths.getOrDefault(driver, 0L));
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
