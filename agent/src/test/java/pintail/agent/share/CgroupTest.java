package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.cgroupsOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pintail.agent.Fixtures;
import pintail.agent.enforce.CreatedCgroups;
import pintail.agent.enforce.Enforcer;
import pintail.protocol.ShareId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.transport.process.KernelFiles;

/** Runs on whichever version of cgroups the machine has. src/test/qemu/run provides v2. */
class CgroupTest extends EnforcementContract {
    @Override
    boolean cgroups() {
        return true;
    }

    private Stream<Path> cgroupsOfShare(ShareId id) {
        return cgroupsOf(folder).stream()
                .map(parent -> parent.resolve(id.toString()))
                .filter(Files::exists);
    }

    private long control(ShareId id, String file) {
        return KernelFiles.number(cgroupsOfShare(id)
                .map(cgroup -> cgroup.resolve(file))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow());
    }

    @Test
    void forksFailAtTheTaskLimit() {
        ShareStatus status = run(command(
                        "dash",
                        "-c",
                        "echo; until [ -s $DUCC_PROCESS_LOG_PREFIX-$$.log ]; do :; done;"
                                + " for i in $(seq 20); do sleep 600 & echo $! >>pids; done")
                .limits(64, 1000, 8));

        assertThat(log(status)).contains("Cannot fork");
        // The program and the two processes of its relay count too.
        assertThat(pidsIn("pids", 5)).noneMatch(Fixtures::alive);
    }

    @Test
    void theCpuWeightFollowsTheReservation() {
        ShareId large =
                started(begin(command("sleep", "600").limits(64, 2500, 64))).id();
        ShareId none = started(begin(command("sleep", "600").limits(64, 0, 64))).id();

        boolean v2 = enforcer.kind() == Enforcement.CGROUP_V2;
        assertThat(control(large, v2 ? "cpu.weight" : "cpu.shares")).isEqualTo(v2 ? 250 : 2560);
        assertThat(control(none, v2 ? "cpu.weight" : "cpu.shares")).isEqualTo(v2 ? 10 : 102);
    }

    @Test
    void theProgramIsInItsOwnCgroupsWhichAreGoneWhenItsEndIsReported() {
        ShareId id = begin(command("sleep", "600"));
        long pid = started(id).pid();
        assertThat(cgroupsOfShare(id)).isNotEmpty().allSatisfy(cgroup -> {
            assertThat(cgroup.getParent().getFileName().toString()).startsWith("pintail-n1-");
            assertThat(KernelFiles.read(cgroup.resolve("cgroup.procs")).lines()).contains(Long.toString(pid));
        });

        shares.stop(id, new ShareOrder.Stop(ShareOrder.StopMode.TERMINATE, Duration.ZERO));
        ended(id);

        assertThat(cgroupsOfShare(id)).isEmpty();
    }

    @Test
    void aNewAgentKillsAShareWhoseRecordIsGone() throws Exception {
        ShareId id = begin(command("sleep", "600"));
        long pid = started(id).pid();
        detach();
        Files.delete(folder.resolve("shares/" + id + ".json"));

        openShares(Fixtures.self());

        assertThat(ended(id).end())
                .extracting(ShareStatus.End::cause, ShareStatus.End::detail)
                .containsExactly(ShareStatus.Cause.LOST, "node n1 has lost its record of it");
        assertThat(Fixtures.alive(pid)).isFalse();
        assertThat(cgroupsOfShare(id)).isEmpty();
        Fixtures.soon().until(() -> Files.exists(folder.resolve("shares/" + id + ".exit")));
    }

    @Test
    void theSameNodeInAnotherFolderDoesNotSeeTheseShares() throws IOException {
        ShareId id = started(begin(command("sleep", "600"))).id();
        CreatedCgroups other = new CreatedCgroups(Files.createDirectory(temp.resolve("copy")));
        try {
            assertThat(Enforcer.choose(config, other).present().get()).isEmpty();
            assertThat(enforcer.present().get()).containsExactly(id);
        } finally {
            other.removeEmpty();
        }
    }

    @Test
    void aMemoryKillIsNoticedEvenIfTheFirstProcessEndsAtOnce() {
        ShareStatus status =
                run(sh("dd if=/dev/zero of=/dev/null bs=100M count=1; exit 0").limits(32, 1000, 64));

        assertThat(status.end().cause()).isEqualTo(ShareStatus.Cause.OUT_OF_MEMORY);
    }
}
