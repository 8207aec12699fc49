package pintail.orchestrator.worklog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.orchestrator.database.Database;
import pintail.protocol.WorkId;

class WorkLogBacklogTest {
    @Test
    void inheritedWorkComesInPagesAndWhatIsUnreadPassesToTheNextHead(@TempDir Path folder) throws Exception {
        try (Database database = Database.inFolder(folder, 0)) {
            LongStream.rangeClosed(1, 8).forEach(id -> insert(database, id, id != 3));
            WorkLogBacklog first = new WorkLogBacklog(database);
            insert(database, 9, true);

            assertThat(first.nextInherited(3)).isEqualTo(ids(1, 2, 4));
            first.save(9, new TreeSet<>(ids(2)));

            WorkLogBacklog second = new WorkLogBacklog(database);
            assertThat(second.nextInherited(3)).isEqualTo(ids(2, 5, 6));
            assertThat(second.nextInherited(3)).isEqualTo(ids(7, 8));
            assertThat(second.nextInherited(3)).isEmpty();
            second.save(0, new TreeSet<>());

            assertThat(new WorkLogBacklog(database).nextInherited(3)).isEmpty();
        }
    }

    private static void insert(Database database, long id, boolean completed) {
        database.commit(() -> database.sql()
                .sql("insert into work (id, uuid, owner, completed, status) values (?, ?, 'ann', ?, '{}')")
                .params(id, UUID.randomUUID(), completed)
                .update());
    }

    private static List<WorkId> ids(long... ids) {
        return LongStream.of(ids).mapToObj(WorkId::new).toList();
    }
}
