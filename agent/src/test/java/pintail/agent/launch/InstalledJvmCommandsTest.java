package pintail.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.work.Role;

class InstalledJvmCommandsTest {
    @TempDir
    Path home;

    @Test
    void theHeapFollowsThePartAndTheArchiveIsUsedIfPresent() throws IOException {
        Path lib = home.resolve("lib");
        JvmCommands jvms = new InstalledJvmCommands(lib);
        assertThat(jvms.jobPart(Role.WORKER, 5))
                .contains("-Xmx96m", "-Djna.nounpack=true")
                .noneMatch(word -> word.startsWith("@"))
                .endsWith("-jar", lib + "/pintail.job-driver.jar", "pintail.jobdriver.JobProcessMain");

        Path options =
                Files.createFile(Files.createDirectory(home.resolve("cache")).resolve("job-driver.options"));

        assertThat(jvms.jobPart(Role.DRIVER, 5))
                .contains("-Xmx128m", "@" + options)
                .endsWith("pintail.jobdriver.DriverMain");
    }
}
