package pintail.jobdriver.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.jobdriver.Fixtures;
import pintail.protocol.items.Item;
import pintail.protocol.work.WorkFolder;

class IndexTest {
    private static final int ITEMS = 6000;

    @TempDir
    Path home;

    private LogFolder folder;

    @BeforeEach
    void makeFolder() throws IOException {
        folder = LogFolder.open(Fixtures.workFolder(home));
        Files.createFile(folder.spool(1));
    }

    /** About 3M, with every kind of record. */
    private static void write(Journal journal, int first, Runnable afterSync) throws IOException {
        List<Integer> order =
                new ArrayList<>(IntStream.range(first, first + ITEMS).boxed().toList());
        Collections.shuffle(order, new Random(1));
        journal.segment().append(JournalEntry.of(JournalEntry.Kind.TOTAL, 2 * ITEMS, 1));
        for (int index : order) {
            if (index % 9 == 0) {
                journal.segment()
                        .append(JournalEntry.of(
                                index % 2 == 0 ? JournalEntry.Kind.RETRIED : JournalEntry.Kind.PREEMPTED,
                                index,
                                Item.Tries.NONE));
            }
            JournalEntry.Kind kind = index % 7 == 0
                    ? JournalEntry.Kind.FAILED
                    : index % 5 == 0 ? JournalEntry.Kind.CARRIED : JournalEntry.Kind.DONE;
            journal.segment()
                    .append(JournalEntry.of(
                            kind, index, Fixtures.result(index, "i", index % 7 != 0, "x".repeat(index % 700))));
            if (index % 500 == 0) {
                journal.segment().sync();
                afterSync.run();
            }
        }
        journal.segment().sync();
    }

    private Journal written() throws IOException {
        Journal journal = Journal.open(folder, Fixtures.CLUSTER, 1, null, 0);
        write(journal, 0, () -> {});
        journal.segment().close();
        return journal;
    }

    private static List<Object> contents(JournalReader reader) {
        try (reader) {
            reader.refresh();
            JournalSummary summary = reader.summary();
            List<Object> all = new ArrayList<>(List.of(
                    summary.counts(), summary.carried(), summary.spooled(), summary.successes(), reader.lengths()));
            for (int index = summary.nextResult(0, false); index >= 0; index = summary.nextResult(index + 1L, false)) {
                all.add(Arrays.hashCode(reader.result(index).json()));
            }
            return all;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void assertSameAsScan(JournalReader indexed) {
        assertThat(contents(indexed)).isEqualTo(contents(new JournalReader(folder)));
    }

    @Test
    void tellsWhatAScanDoesWhileTheJournalGrowsAndPassesToAnotherDriver() throws IOException {
        JournalReader following = JournalReader.indexed(folder);
        Journal superseded = Journal.open(folder, Fixtures.CLUSTER, 1, null, 0);
        write(superseded, 0, () -> assertSameAsScan(following));
        Journal successor = Journal.open(folder, Fixtures.CLUSTER, 2, null, 0);
        write(superseded, ITEMS, () -> {});
        assertSameAsScan(following);
        assertThat(following.summary().results()).isEqualTo(ITEMS);

        write(successor, ITEMS, () -> {});
        superseded.segment().close();
        successor.segment().close();
        assertSameAsScan(following);
        assertSameAsScan(JournalReader.indexed(folder));
        assertThat(following.summary().results()).isEqualTo(2 * ITEMS);
    }

    @Test
    void sparesTheScanButADamagedResultIsStillFoundWhenItIsRead() throws IOException {
        written();
        byte[] segment = Files.readAllBytes(folder.segment(1));
        segment[new String(segment, UTF_8).indexOf("xxx")] = 'y';
        Files.write(folder.segment(1), segment);

        try (JournalReader reader = JournalReader.indexed(folder)) {
            reader.refresh();
            assertThat(reader.summary().results()).isEqualTo(ITEMS);
            assertThatThrownBy(() -> contents(reader)).hasMessageContaining("is damaged at offset");
        }
        assertThat(Fixtures.results(new WorkFolder(folder.path().toString(), folder.work())))
                .hasSize(ITEMS - 1);
    }

    @Test
    void anIndexThatIsTornDamagedForeignOrMissingOnlyCostsAScan() throws IOException {
        written();
        byte[] index = Files.readAllBytes(folder.index(1));
        Files.write(folder.index(1), Arrays.copyOf(index, index.length - 9));
        assertSameAsScan(JournalReader.indexed(folder));

        index[index.length / 3] ^= 1;
        Files.write(folder.index(1), index);
        assertSameAsScan(JournalReader.indexed(folder));

        LogFolder other = LogFolder.open(Fixtures.workFolder(home));
        Journal foreign = Journal.open(other, Fixtures.CLUSTER, 1, null, 0);
        write(foreign, 3, () -> {});
        foreign.segment().close();
        Files.write(folder.index(1), Files.readAllBytes(other.index(1)));
        assertSameAsScan(JournalReader.indexed(folder));

        Files.delete(folder.index(1));
        assertSameAsScan(JournalReader.indexed(folder));
    }

    @Test
    void aJournalIsWrittenEvenIfItsIndexCannotBe() throws IOException {
        Files.createDirectory(folder.index(1));
        written();

        JournalReader reader = JournalReader.indexed(folder);
        assertSameAsScan(reader);
        assertThat(reader.summary().results()).isEqualTo(ITEMS);
    }
}
