package pintail.agent.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstalledRunnerCommandTest {
    @TempDir
    Path home;

    @Test
    void theArchiveIsUsedIfPresent() throws IOException {
        RunnerCommand command = new InstalledRunnerCommand(home.resolve("lib"));
        assertThat(command.words())
                .noneMatch(word -> word.startsWith("@"))
                .containsSequence("-jar", home + "/lib/pintail.job-driver.jar");

        Path options =
                Files.createFile(Files.createDirectory(home.resolve("cache")).resolve("job-driver.options"));

        assertThat(command.words()).contains("@" + options);
    }

    @Test
    void aNewJarIsANewVersion() throws IOException {
        Path jar = Files.createFile(home.resolve("pintail.job-driver.jar"));
        RunnerCommand command = new InstalledRunnerCommand(home);
        String before = command.version();

        Files.setLastModifiedTime(jar, FileTime.fromMillis(1000));

        assertThat(command.version()).isNotEqualTo(before);
    }
}
