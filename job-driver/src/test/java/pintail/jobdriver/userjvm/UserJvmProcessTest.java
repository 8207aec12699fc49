package pintail.jobdriver.userjvm;

import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.child.Command;
import pintail.jobdriver.child.ProgramLauncher;
import pintail.jobdriver.text.ProcessLog;
import pintail.transport.process.ProcessStat;

class UserJvmProcessTest {
    @TempDir
    Path home;

    @Test
    void oneThatIsKilledTakesItsOrphansWithIt() throws Exception {
        String script = "(sleep 60 & echo $! > new); mv new orphan; sleep 60";
        UserJvmProcess process = new UserJvmProcess(
                new Command(List.of("sh", "-c", script)),
                new ProgramLauncher(Fixtures.context(home)),
                Fixtures.spawner(home),
                ProcessLog.NONE,
                frame -> {});
        await().until(() -> Files.exists(home.resolve("orphan")));
        long orphan = Long.parseLong(Files.readString(home.resolve("orphan")).strip());

        process.close(0);

        await().until(() -> ProcessStat.of(orphan).isEmpty());
    }
}
