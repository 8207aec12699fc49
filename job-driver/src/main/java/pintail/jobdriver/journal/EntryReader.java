package pintail.jobdriver.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.LineReader;
import pintail.jobdriver.text.LineReader.Ending;
import pintail.jobdriver.text.LineReader.Line;

/** Reads what an {@link EntryWriter} wrote, or is still writing. */
public final class EntryReader implements Closeable {
    /** Fits the largest output and item with every byte escaped. */
    private static final int LONGEST = 7 << 20;

    private static final int CHECKSUM_DIGITS = 8;
    private static final int KIND_AT = CHECKSUM_DIGITS + 1;
    private static final int NUMBER_AT = KIND_AT + 2;

    private final Path file;
    private final FileChannel channel;
    private final LineReader lines;
    private long offset;

    public EntryReader(Path file) throws IOException {
        this.file = file;
        channel = FileChannel.open(file);
        lines = new LineReader(Channels.newInputStream(channel), LONGEST);
    }

    /** Where the next entry starts. */
    public long offset() {
        return offset;
    }

    public void seek(long target) throws IOException {
        if (target != offset) {
            moveTo(target);
        }
    }

    /** Null at the end of the file, and at a torn tail: a last line with no line feed. */
    public @Nullable Entry next() throws IOException {
        Line line = lines.next();
        boolean overlong = false;
        while (line != null && line.ending() == Ending.LIMIT) {
            overlong = true;
            line = lines.next();
        }
        if (line == null || line.ending() == Ending.END_OF_INPUT) {
            moveTo(offset);
            return null;
        }
        byte[] bytes = line.bytes();
        if (overlong || !checksumHolds(bytes)) {
            throw damaged("the record's checksum is wrong");
        }
        Entry.Kind kind = Entry.Kind.of(bytes[KIND_AT]);
        if (kind == null) {
            throw damaged("the record is of no known kind");
        }
        long number = 0;
        int at = NUMBER_AT;
        for (; bytes[at] != ' '; at++) {
            number = number * 10 + bytes[at] - '0';
        }
        offset += bytes.length + 1;
        return new Entry(kind, number, Arrays.copyOfRange(bytes, at + 1, bytes.length));
    }

    /** For an entry that is known to have been written. */
    public Entry require() throws IOException {
        Entry entry = next();
        if (entry == null) {
            throw damaged("the file ends too early");
        }
        return entry;
    }

    private static boolean checksumHolds(byte[] line) {
        if (line.length <= NUMBER_AT || line[CHECKSUM_DIGITS] != ' ') {
            return false;
        }
        CRC32C checksum = new CRC32C();
        checksum.update(line, KIND_AT, line.length - KIND_AT);
        int written = 0;
        for (int at = 0; at < CHECKSUM_DIGITS; at++) {
            if (!HexFormat.isHexDigit(line[at])) {
                return false;
            }
            written = (written << 4) | HexFormat.fromHexDigit(line[at]);
        }
        return written == (int) checksum.getValue();
    }

    private void moveTo(long target) throws IOException {
        channel.position(target);
        lines.discard();
        offset = target;
    }

    private IOException damaged(String how) {
        return new IOException(file + " is damaged at offset " + offset + ": " + how);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
