package pintail.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.work.Role;

class InstalledJvmsTest {
    @TempDir
    Path lib;

    @Test
    void theHeapFollowsThePartAndTheArchiveIsUsedIfPresent() throws IOException {
        Jvms jvms = new InstalledJvms(lib);
        assertThat(jvms.jobPart(Role.WORKER, 5))
                .contains("-Xmx96m")
                .doesNotContain("-Xshare:auto")
                .endsWith("-cp", lib + "/pintail.job-driver.jar", "pintail.jobdriver.JobProcessMain");

        Path archive = Files.createFile(lib.resolve("pintail.job-driver.jsa"));

        assertThat(jvms.jobPart(Role.DRIVER, 5))
                .contains("-Xmx128m", "-XX:SharedArchiveFile=" + archive)
                .endsWith("pintail.jobdriver.DriverMain");
    }
}
