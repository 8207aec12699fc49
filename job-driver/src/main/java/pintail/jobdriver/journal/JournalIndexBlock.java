package pintail.jobdriver.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;

/**
 * One block of a journal's index: the kind, number and length of each of some consecutive records, in about four bytes
 * a record.
 */
final class JournalIndexBlock {
    private final ByteArrayOutputStream packed = new ByteArrayOutputStream();
    private final long start;
    private long length;
    private long lastNumber;

    interface Visitor {
        /** Returns whether to go on. */
        boolean visit(JournalEntry.Kind kind, long number, long start, long end) throws IOException;
    }

    /** Of the records from this offset on. */
    JournalIndexBlock(long start) {
        this.start = start;
    }

    void add(JournalEntry entry, int bytes) {
        long step = entry.number() - lastNumber;
        packed.write(entry.kind().letter);
        pack((step << 1) ^ (step >> 63));
        pack(bytes);
        lastNumber = entry.number();
        length += bytes;
    }

    private void pack(long value) {
        long rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            packed.write((int) (rest | 0x80));
        }
        packed.write((int) rest);
    }

    /** Of the records that it covers. */
    long length() {
        return length;
    }

    int packedBytes() {
        return packed.size();
    }

    JournalIndexBlock next() {
        return new JournalIndexBlock(start + length);
    }

    JournalEntry entry() {
        return new JournalEntry(
                JournalEntry.Kind.INDEX_BLOCK,
                start,
                ('"' + Base64.getEncoder().encodeToString(packed.toByteArray()) + '"').getBytes(UTF_8));
    }

    /** Returns whether the visitor went on to the end. */
    static boolean replay(JournalEntry block, Visitor visitor) throws IOException {
        byte[] json = block.json();
        Unpacker packed = new Unpacker(Base64.getDecoder().decode(Arrays.copyOfRange(json, 1, json.length - 1)));
        long number = 0;
        for (long start = block.number(); packed.at < packed.bytes.length; ) {
            JournalEntry.Kind kind = JournalEntry.Kind.of((int) packed.next());
            long step = packed.next();
            number += (step >>> 1) ^ -(step & 1);
            long end = start + packed.next();
            if (kind == null || !visitor.visit(kind, number, start, end)) {
                return false;
            }
            start = end;
        }
        return true;
    }

    private static final class Unpacker {
        private final byte[] bytes;
        private int at;

        Unpacker(byte[] bytes) {
            this.bytes = bytes;
        }

        long next() {
            long value = 0;
            for (int shift = 0; ; shift += 7) {
                byte part = bytes[at++];
                value |= (part & 0x7FL) << shift;
                if (part >= 0) {
                    return value;
                }
            }
        }
    }
}
