package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import pintail.agent.Draft;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.work.FolderProof;

/** What a launch requires of its folders, and who can read those that it makes. */
class LaunchFoldersTest extends NodeFixture {
    @Override
    boolean cgroups() {
        return false;
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    private static String inode(Path path) throws IOException {
        return Files.getAttribute(path, "unix:ino").toString();
    }

    @Test
    void aSandboxIsPrivateAndItsProgramKeepsTheUmask() throws IOException {
        ShareStatus status = run(sh("umask; stat -c %a .").asFrameworkProgram());

        assertThat(log(status).lines()).containsExactly("0022", "700");
        assertThat(mode(Path.of(status.logDirectory()))).isEqualTo("rwx------");
        assertThat(mode(logFile(status, "POP", ".log"))).isEqualTo("rw-------");
        assertThat(mode(home.resolve("ducc/logs"))).isEqualTo("rwxr-xr-x");
    }

    @Test
    void anotherFolderPassesOnlyIfItHasReplacedTheSubmittersSince() throws IOException {
        Path working = Files.createDirectory(home.resolve("working"));
        var seen = new FolderProof.Folder(working.toString(), List.of(inode(working), inode(home)));
        long future = Instant.now().plusSeconds(3600).toEpochMilli();
        Draft program = command("true").in(working);
        assertThat(run(program.proof(new FolderProof(future, seen, null))).end().exitCode())
                .isZero();

        Files.move(working, home.resolve("old"));
        Files.createDirectory(working);

        assertThat(run(program.proof(new FolderProof(1, seen, null))).end().exitCode())
                .isZero();
        assertThat(run(program.proof(new FolderProof(future, seen, null))).end().detail())
                .isEqualTo(FolderProof.mismatch("working folder", seen) + " on node n1");
    }

    @Test
    void aLogFolderThatIsNotThereYetIsMadeOnlyBeneathTheSubmittersFolder() throws IOException {
        Path logs = home.resolve("new/logs");
        Function<String, Draft> beneath = inode -> command("true")
                .logsIn(logs)
                .proof(new FolderProof(1, null, new FolderProof.Folder(logs.toString(), List.of("-", "-", inode))));

        assertThat(run(beneath.apply("0")).end().cause()).isEqualTo(ShareStatus.Cause.LAUNCH_FAILED);
        assertThat(logs.getParent()).doesNotExist();
        assertThat(run(beneath.apply(inode(home))).logDirectory()).startsWith(logs.toString());
    }
}
