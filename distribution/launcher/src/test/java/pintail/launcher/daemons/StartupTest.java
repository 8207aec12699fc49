package pintail.launcher.daemons;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.cli.shell.Exit;
import pintail.launcher.LauncherTestBase;
import pintail.protocol.state.StateFolder;

class StartupTest extends LauncherTestBase {
    /** A real JVM starts from this jar, finds no main class, and says so last. */
    @BeforeEach
    void installABrokenHead() throws IOException {
        Files.createFile(Files.createDirectories(home.resolve("pintail/lib")).resolve("pintail.head.jar"));
    }

    @Test
    void aFailedFirstStartLeavesNoFolder() {
        environment.put("DUCC_STATE", "new/state");

        ducc("up", "--nodes", "2").assertFailed(Exit.FAILED, "the head could not start", "pintail.head.HeadMain");

        assertThat(home.resolve("new")).doesNotExist();
    }

    @Test
    void aFailedStartPutsTheSettingsBack() throws IOException {
        Path state = Files.createDirectory(home.resolve("old"));
        Path settings = Files.writeString(state.resolve(StateFolder.SETTINGS), "# mine\nws.port=1234\n");
        environment.put("DUCC_STATE", "old");

        ducc("up", "--port", "4321").assertFailed(Exit.FAILED, "the head could not start");

        assertThat(settings).hasContent("# mine\nws.port=1234\n");
        assertThat(state.resolve("host")).doesNotExist();
    }

    @Test
    void anotherHostsFolderIsLeftAlone() throws IOException {
        Path host = Files.writeString(home.resolve("state/host"), "some-other-host\n");

        ducc("up").assertFailed(Exit.FAILED, "held by the host some-other-host");
        ducc("down").assertFailed(Exit.FAILED, "held by the host some-other-host");
        assertThat(host).hasContent("some-other-host");
    }

    @Test
    void downTrustsNoPidWhoseFileIsNotLocked() throws IOException {
        head.close();
        Process bystander = new ProcessBuilder("cat").start();
        try {
            Files.writeString(home.resolve("state").resolve(StateFolder.HEAD_LOCK), bystander.pid() + "\n");

            assertThat(ducc("down")).isEqualTo(new Outcome(0, "No cluster is running in " + home + "/state\n", ""));

            assertThat(bystander.isAlive()).isTrue();
            assertThat(home.resolve("state").resolve(StateFolder.PORTS)).doesNotExist();
        } finally {
            bystander.destroy();
        }
    }

    @Test
    void downCreatesNothing() {
        environment.put("DUCC_STATE", "never");

        assertThat(ducc("down").exitCode()).isZero();
        assertThat(home.resolve("never")).doesNotExist();
    }

    @Test
    void theFolderThatKeepsOtherUsersOutIsNamed() throws IOException {
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));

        List<String> warnings = PathAccessCheck.between(
                        home.resolve("state").resolve(StateFolder.SOCKET),
                        home.resolve("pintail/lib/pintail.head.jar"),
                        Path.of("/bin/sh"))
                .stream()
                .map(Object::toString)
                .toList();

        assertThat(warnings)
                .singleElement()
                .asString()
                .contains(" is closed to them", "socket or Pintail's jars")
                .doesNotContain("/state", "/lib");
    }
}
