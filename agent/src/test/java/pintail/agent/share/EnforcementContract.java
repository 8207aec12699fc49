package pintail.agent.share;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.NOBODY;
import static pintail.agent.Fixtures.alive;
import static pintail.agent.Fixtures.needRoot;
import static pintail.agent.Fixtures.self;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import pintail.agent.Fixtures;
import pintail.protocol.ShareId;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareOrder.Stop;
import pintail.protocol.node.ShareOrder.StopMode;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.node.ShareStatus.Cause;
import pintail.protocol.node.ShareStatus.End;
import pintail.protocol.units.Sizes;
import pintail.transport.local.UnixAccount;
import pintail.transport.process.ProcessStat;

/** What holds under every enforcement. */
abstract class EnforcementContract extends NodeFixture {
    private static final Duration LONG = Duration.ofHours(1);
    /** A child, an orphan without the environment, an orphan in a new session, and a child with neither. */
    private static final String ESCAPEES = """
            stay='echo $$ >>pids; exec sleep 600'
            sh -c "$stay" &
            (env -i /bin/sh -c "$stay" &)
            (setsid sh -c "sh -c '$stay' &" &)
            setsid env -i /bin/sh -c "$stay" &
            """;

    private static String holding(int mebibytes) {
        return "dd if=/dev/zero bs=" + mebibytes + "M count=1 2>/dev/null | sleep 600";
    }

    @Test
    void killsAllOfAShareOverItsMemoryAndSparesItsNeighbour() {
        ShareId neighbour = begin(sh(holding(24)).limits(64, 1000, 64));
        soon().until(() -> status(neighbour).usage().memoryBytes() >= 24 * Sizes.MIB);

        ShareStatus greedy = run(sh(holding(200)).limits(64, 1000, 64));

        assertThat(greedy.end()).isEqualTo(new End(Cause.OUT_OF_MEMORY, 137, "killed: over its memory limit of 64M"));
        assertThat(greedy.usage().peakMemoryBytes()).isGreaterThan(60 * Sizes.MIB);
        assertThat(status(neighbour).end()).isNull();
        assertThat(alive(started(neighbour).pid())).isTrue();
    }

    @Test
    void aShareGrowsAndShrinksWithItsLimits() throws IOException {
        String hold = "dd if=/dev/zero bs=100M count=1 2>/dev/null | until [ -e %s ]; do sleep 0.05; done; ";
        String await = "until [ -e %s ]; do sleep 0.05; done; ";
        ShareId id = begin(sh(await.formatted("grow")
                        + hold.formatted("shrink")
                        + await.formatted("regrow")
                        + hold.formatted("never"))
                .limits(64, 1000, 64));
        Callable<Long> limit = () ->
                requireNonNull(new ShareStore(folder).load().get(0).placement()).memoryLimit() / Sizes.MIB;
        started(id);

        shares.resize(id, new Launch.Limits(200 * Sizes.MIB, 2000, 64, 0, 0));
        soon().until(limit, mebibytes -> mebibytes == 200);
        Files.createFile(home.resolve("grow"));
        soon().until(() -> status(id).usage().memoryBytes() >= 100 * Sizes.MIB);

        shares.resize(id, new Launch.Limits(48 * Sizes.MIB, 1000, 64, 0, 0));
        Files.createFile(home.resolve("shrink"));
        soon().until(limit, mebibytes -> mebibytes == 48);
        assertThat(status(id).end()).isNull();

        Files.createFile(home.resolve("regrow"));
        assertThat(ended(id).end().detail()).isEqualTo("killed: over its memory limit of 48M");
    }

    @Test
    void reportsExitCodePeakMemoryAndCpuTime() throws IOException {
        ShareId id = begin(sh("""
                dd if=/dev/zero bs=32M count=1 2>/dev/null | until [ -e seen ]; do sleep 0.05; done
                sh -c 'until read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ </proc/$$/stat; [ $((user + system)) -ge 30 ]; do :; done'
                exit 42"""));
        soon().until(() -> status(id).usage().memoryBytes() >= 32 * Sizes.MIB);
        Files.createFile(home.resolve("seen"));

        ShareStatus status = ended(id);

        assertThat(status.end()).isEqualTo(exited(42));
        assertThat(status.usage().memoryBytes()).isZero();
        assertThat(status.usage().peakMemoryBytes()).isBetween(32 * Sizes.MIB, 128 * Sizes.MIB);
        assertThat(status.usage().cpuMillis()).isGreaterThanOrEqualTo(280);
    }

    @Test
    void aKillReachesDoubleForksAndNewSessions() {
        ShareId id = begin(sh(ESCAPEES + "wait"));
        List<Long> pids = pidsIn("pids", 4);

        shares.stop(id, new Stop(StopMode.TERMINATE, Duration.ZERO));

        assertThat(ended(id).end()).isEqualTo(new End(Cause.STOPPED, 137, ""));
        assertThat(pids).noneMatch(Fixtures::alive);
    }

    @Test
    void whatOutlivesTheFirstProcessIsEndedBeforeTheEndIsReported() {
        String orphans = ESCAPEES.substring(0, ESCAPEES.lastIndexOf("setsid"));
        ShareStatus status =
                run(sh("exec >/dev/null 2>&1; : >pids; " + orphans + "until [ $(wc -l <pids) = 3 ]; do :; done"));

        assertThat(status.end()).isEqualTo(exited(0));
        assertThat(pidsIn("pids", 3)).noneMatch(Fixtures::alive);
    }

    @Test
    void terminateWakesStoppedProcessesAndGivesChildrenTheirGrace() {
        ShareId id =
                begin(sh("sh -c 'trap \"sleep 0.3; echo saved; exit\" TERM; echo $$ >pids; kill -STOP $$' & wait"));
        long child = pidsIn("pids", 1).get(0);
        soon().until(() -> ProcessStat.of(child).orElseThrow().stopped());

        shares.stop(id, new Stop(StopMode.TERMINATE, LONG));

        assertThat(ended(id).end()).isEqualTo(new End(Cause.STOPPED, 143, ""));
        assertThat(log(ended(id))).isEqualTo("saved\n");
    }

    @Test
    void aRepeatedStopSendsNoSecondSigtermButMayShortenTheGrace() {
        ShareId id = begin(sh("trap 'echo terminated' TERM; sleep 600 & echo $! >pids; wait; wait; sleep 600"));
        long child = pidsIn("pids", 1).get(0);

        shares.stop(id, new Stop(StopMode.TERMINATE, LONG));
        soon().until(() -> log(started(id)).contains("terminated\n") && !alive(child));
        shares.stop(id, new Stop(StopMode.TERMINATE, LONG));
        shares.stop(id, new Stop(StopMode.TERMINATE, Duration.ofMillis(200)));

        assertThat(log(ended(id))).containsOnlyOnce("terminated");
        assertThat(ended(id).end()).isEqualTo(new End(Cause.STOPPED, 137, ""));
    }

    @Test
    void runsAsItsUserWithNoPrivileges() throws IOException {
        needRoot();
        ShareStatus status = run(sh("id -un; id -G; grep -E '^(CapEff|NoNewPrivs)' /proc/$$/status")
                .user(NOBODY));

        assertThat(log(status).lines())
                .containsExactly(
                        "nobody",
                        Long.toString(UnixAccount.find(NOBODY).orElseThrow().gid()),
                        "CapEff:\t0000000000000000",
                        "NoNewPrivs:\t1");
        assertThat(Files.getOwner(logFile(status, "POP", ".log")).getName()).isEqualTo("nobody");
        assertThat(Files.getOwner(home.resolve("ducc")).getName()).isEqualTo("nobody");
    }

    @Test
    void aNewAgentTakesOverRunningSharesAndLearnsHowOthersEnded() throws Exception {
        ShareId running = begin(sh(ESCAPEES + "wait"));
        ShareId stopRequest = begin(sh("until [ -e go ]; do sleep 0.05; done; exit 7"));
        List<Long> pids = pidsIn("pids", 4);
        long runningPid = started(running).pid();
        long endingPid = started(stopRequest).pid();
        detach();
        Files.createFile(home.resolve("go"));
        soon().until(() -> !alive(endingPid));

        openShares(self());

        assertThat(ended(stopRequest).end()).isEqualTo(exited(7));
        soon().until(() -> Objects.equals(status(running).pid(), runningPid));
        assertThat(pids).allMatch(Fixtures::alive);
        shares.stop(running, new Stop(StopMode.TERMINATE, LONG));
        assertThat(ended(running).end().cause()).isEqualTo(Cause.STOPPED);
        assertThat(pids).noneMatch(Fixtures::alive);
    }

    @Test
    void aShareWhoseSupervisorIsKilledIsEndedAsLost() {
        ShareId id = begin(command("sleep", "600"));
        long pid = started(id).pid();

        ProcessStat.of(ProcessStat.of(pid).orElseThrow().parent())
                .orElseThrow()
                .id()
                .kill();

        assertThat(ended(id).end().cause()).isEqualTo(Cause.LOST);
        assertThat(alive(pid)).isFalse();
    }

    @Test
    void aShareStoppedAtAnyPointOfItsLaunchEndsAsStopped() throws InterruptedException {
        List<ShareId> ids = new ArrayList<>();
        for (int delay = 0; delay < 30; delay += 2) {
            ShareId id = begin(command("sleep", "600"));
            Thread.sleep(delay);
            shares.stop(id, new Stop(StopMode.TERMINATE, LONG));
            ids.add(id);
        }
        assertThat(ids).allSatisfy(id -> assertThat(ended(id).end().cause()).isEqualTo(Cause.STOPPED));
    }
}
