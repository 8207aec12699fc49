package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.alive;
import static pintail.agent.Fixtures.cgroupsOf;
import static pintail.agent.Fixtures.need;
import static pintail.agent.Fixtures.self;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.agent.enforce.OwnCgroups;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.transport.process.KernelFiles;

/** A process that cgroup v1 has frozen ignores SIGKILL until it is thawed, as one does that waits for a dead disk. */
class SurvivorTest extends NodeFixture {
    private Path freezer;

    @Override
    boolean cgroups() {
        return true;
    }

    @Override
    Duration killTimeout() {
        return Duration.ofSeconds(1);
    }

    @BeforeEach
    void makeFreezer() throws IOException {
        Optional<Path> own = OwnCgroups.find().v1("freezer").filter(Files::isWritable);
        need(own.isPresent(), "the freezer of cgroup v1");
        freezer = Files.createDirectory(own.orElseThrow().resolve("pintail-test-" + UUID.randomUUID()));
    }

    @AfterEach
    void removeFreezer() throws IOException {
        if (freezer != null) {
            set("THAWED");
            shares.ids().forEach(shares::forget);
            soon().until(() -> freezer.toFile().delete());
        }
    }

    private void set(String state) throws IOException {
        KernelFiles.write(freezer.resolve("freezer.state"), state);
        soon().until(() -> KernelFiles.read(freezer.resolve("freezer.state")).startsWith(state));
    }

    @Test
    void theShareEndsAndTheNodeIsFaultyUntilTheProcessHasGoneEvenUnderANewAgent() throws Exception {
        ShareId id = begin(command("sleep", "600"));
        long pid = started(id).pid();
        KernelFiles.write(freezer.resolve("cgroup.procs"), pid);
        set("FROZEN");

        shares.stop(id, new ShareOrder.Stop(ShareOrder.StopMode.TERMINATE, Duration.ZERO));
        ShareStatus.End end = ended(id).end();
        assertThat(end)
                .isEqualTo(new ShareStatus.End(
                        ShareStatus.Cause.STOPPED,
                        null,
                        "SIGKILL has not ended all its processes on node n1 within 1s"));
        assertThat(shares.fault()).isEqualTo("SIGKILL has not ended all processes of share " + id);

        shares.forget(id);
        detach();
        openShares(self());
        assertThat(shares.fault()).endsWith("share " + id);
        assertThat(status(id).end()).isEqualTo(end);
        assertThat(alive(pid)).isTrue();

        set("THAWED");
        soon().until(() -> shares.fault().isEmpty());
        assertThat(alive(pid)).isFalse();
        assertThat(cgroupsOf(folder)).noneMatch(parent -> Files.exists(parent.resolve(id.toString())));
    }
}
