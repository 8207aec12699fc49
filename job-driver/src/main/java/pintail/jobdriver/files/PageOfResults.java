package pintail.jobdriver.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.journal.JournalReader;
import pintail.protocol.JsonBuffer;
import pintail.protocol.units.Sizes;

/**
 * The results of some items, as many of the first as fit in a page. They are read in the order in which they lie in
 * the journal, since neighbouring items that ran in different processes lie far apart.
 */
final class PageOfResults {
    private static final long MAX_BYTES = 2 * Sizes.MIB;
    private static final int RANK_BITS = 16;
    static final int MAX_RESULTS = 1 << RANK_BITS;

    private final byte[][] results;
    private int count;
    private int bytes;

    /** {@code indexes} rise, and each has a result. */
    PageOfResults(JournalReader journal, int[] indexes, @Nullable Integer excerpt) throws IOException {
        count = indexes.length;
        results = new byte[count][];
        long[] positionsAndRanks = new long[count];
        for (int rank = 0; rank < count; rank++) {
            positionsAndRanks[rank] = (journal.positionOf(indexes[rank]) << RANK_BITS) | rank;
        }
        Arrays.sort(positionsAndRanks);
        for (long positionAndRank : positionsAndRanks) {
            int rank = (int) (positionAndRank & (MAX_RESULTS - 1));
            if (rank < count) {
                byte[] result = journal.resultAt(positionAndRank >>> RANK_BITS, indexes[rank])
                        .json();
                keep(
                        rank,
                        excerpt == null
                                ? result
                                : Excerpts.of(new String(result, UTF_8), excerpt)
                                        .getBytes(UTF_8));
            }
        }
    }

    private void keep(int rank, byte[] result) {
        results[rank] = result;
        bytes += result.length;
        while (bytes > MAX_BYTES && count > 1) {
            count--;
            bytes -= results[count] == null ? 0 : results[count].length;
            results[count] = null;
        }
    }

    int count() {
        return count;
    }

    /** A JSON array. */
    JsonBuffer json() {
        JsonBuffer array = new JsonBuffer(bytes + count + 2).raw('[');
        for (int rank = 0; rank < count; rank++) {
            (rank == 0 ? array : array.raw(',')).raw(results[rank]);
        }
        return array.raw(']');
    }
}
