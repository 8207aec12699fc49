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
    private static final int MAX_LINE_BYTES = 7 << 20;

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
        lines = new LineReader(Channels.newInputStream(channel), MAX_LINE_BYTES);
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

    /**
     * Null at the end of the file, and at a torn tail: a last line with no line feed. After a {@link DamageException},
     * the next call goes on behind the damage.
     */
    public @Nullable JournalEntry next() throws IOException {
        Line line = lines.next();
        long overlong = 0;
        while (line != null && line.ending() == Ending.LIMIT) {
            overlong += line.bytes().length;
            line = lines.next();
        }
        if (line == null) {
            moveTo(offset);
            return null;
        }
        byte[] bytes = line.bytes();
        boolean torn = line.ending() == Ending.END_OF_INPUT;
        if (overlong == 0 && !torn && checksumHolds(bytes)) {
            return parse(bytes, bytes.length);
        }
        int length = overlong == 0 ? lengthBeforeChangedLineFeed(bytes) : -1;
        if (length > 0) {
            JournalEntry entry = parse(bytes, length);
            moveTo(offset);
            return entry;
        }
        if (torn) {
            moveTo(offset);
            return null;
        }
        throw skip(overlong + bytes.length, "the record's checksum is wrong");
    }

    /** The length of a whole record that starts the line and is followed by another or by one last byte, or -1. */
    private static int lengthBeforeChangedLineFeed(byte[] line) {
        if (!startsWithChecksum(line, 0)) {
            return -1;
        }
        int written = writtenChecksum(line);
        CRC32C checksum = new CRC32C();
        for (int length = KIND_AT + 1; length < line.length; length++) {
            checksum.update(line[length - 1]);
            if (written == (int) checksum.getValue()
                    && length > NUMBER_AT
                    && (length + 1 == line.length || startsWithChecksum(line, length + 1))) {
                return length;
            }
        }
        return -1;
    }

    private JournalEntry parse(byte[] bytes, int length) throws DamageException {
        JournalEntry.Kind kind = JournalEntry.Kind.of(bytes[KIND_AT]);
        if (kind == null) {
            throw skip(length, "the record is of no known kind");
        }
        long number = 0;
        int at = NUMBER_AT;
        for (; bytes[at] != ' '; at++) {
            number = number * 10 + bytes[at] - '0';
        }
        offset += length + 1;
        return new JournalEntry(kind, number, Arrays.copyOfRange(bytes, at + 1, length));
    }

    /** For an entry that is known to have been written. */
    public JournalEntry require() throws IOException {
        JournalEntry entry = next();
        if (entry == null) {
            throw damaged("the file ends too early");
        }
        return entry;
    }

    private static boolean checksumHolds(byte[] line) {
        if (!startsWithChecksum(line, 0)) {
            return false;
        }
        CRC32C checksum = new CRC32C();
        checksum.update(line, KIND_AT, line.length - KIND_AT);
        return writtenChecksum(line) == (int) checksum.getValue();
    }

    private static boolean startsWithChecksum(byte[] line, int start) {
        if (line.length - start <= NUMBER_AT || line[start + CHECKSUM_DIGITS] != ' ') {
            return false;
        }
        for (int at = start; at < start + CHECKSUM_DIGITS; at++) {
            if (!HexFormat.isHexDigit(line[at])) {
                return false;
            }
        }
        return true;
    }

    private static int writtenChecksum(byte[] line) {
        int written = 0;
        for (int at = 0; at < CHECKSUM_DIGITS; at++) {
            written = (written << 4) | HexFormat.fromHexDigit(line[at]);
        }
        return written;
    }

    private void moveTo(long target) throws IOException {
        channel.position(target);
        lines.discard();
        offset = target;
    }

    private DamageException skip(long lineLength, String how) {
        DamageException damage = damaged(how);
        offset += lineLength + 1;
        return damage;
    }

    DamageException damaged(String how) {
        return new DamageException(file + " is damaged at offset " + offset + ": " + how);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
