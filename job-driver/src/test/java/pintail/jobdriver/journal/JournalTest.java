package pintail.jobdriver.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.jobdriver.Fixtures;
import pintail.protocol.work.ItemResult;
import pintail.protocol.work.WorkFolder;

class JournalTest {
    @TempDir
    Path home;

    private WorkFolder work;
    private LogFolder folder;

    @BeforeEach
    void makeFolder() throws IOException {
        work = Fixtures.workFolder(home);
        folder = LogFolder.open(work);
    }

    private EntryWriter open(int driver) throws IOException {
        return Journal.open(folder, Fixtures.CLUSTER, driver, null).segment();
    }

    private static EntryWriter write(EntryWriter segment, int... indexes) throws IOException {
        for (int index : indexes) {
            segment.append(Entry.of(Entry.Kind.DONE, index, Fixtures.result(index, "item" + index, true, "")));
        }
        segment.sync();
        return segment;
    }

    private List<Long> indexes() throws IOException {
        return Fixtures.results(work).stream().map(ItemResult::index).toList();
    }

    @Test
    void aTornTailIsLeftOut() throws IOException {
        write(open(1), 2, 0).close();
        Files.writeString(folder.segment(1), "1234abcd D 1 {\"ind", StandardOpenOption.APPEND);
        write(open(2), 3).close();
        Files.write(folder.segment(2), new byte[8 << 20], StandardOpenOption.APPEND);
        Files.writeString(folder.segment(3), "half a head");
        write(open(4), 1).close();

        assertThat(indexes()).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void aDeposedDriverCannotAddResults() throws IOException {
        try (EntryWriter deposed = write(open(1), 0)) {
            write(open(5), 1).close();
            write(deposed, 1, 2);
        }
        assertThat(indexes()).containsExactly(0L, 1L);
        assertThatThrownBy(() -> open(4)).hasMessageContaining("a later driver");
    }

    @Test
    void otherDamageIsNamedWithItsOffset() throws IOException {
        write(open(1), 0).close();
        long offset = Files.size(folder.segment(1));
        Files.delete(folder.segment(1));
        write(open(1), 0, 1, 2).close();
        Files.writeString(folder.segment(1), Files.readString(folder.segment(1)).replace("item1", "itemX"));

        assertThatThrownBy(() -> open(2))
                .hasMessage(folder.segment(1) + " is damaged at offset " + offset + ": the record's checksum is wrong");
    }

    @Test
    void aSealedSegmentMustKeepItsLength() throws IOException {
        write(open(1), 0).close();
        open(2).close();
        Files.writeString(
                folder.segment(1), Files.readAllLines(folder.segment(1)).get(0) + "\n");

        assertThatThrownBy(() -> open(3)).hasMessageContaining("ends too early");
    }

    @Test
    void aForeignJournalIsNeverResumed() throws IOException {
        open(1).close();
        assertThatThrownBy(() -> Journal.open(folder, UUID.randomUUID(), 2, null))
                .hasMessageContaining("another cluster");
        assertThatThrownBy(
                        () -> Journal.open(new LogFolder(folder.path(), UUID.randomUUID()), Fixtures.CLUSTER, 2, null))
                .hasMessageContaining("another job");
    }
}
