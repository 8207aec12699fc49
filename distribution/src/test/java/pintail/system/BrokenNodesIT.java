package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.api.NodeView;
import pintail.protocol.api.ProcessView;
import pintail.protocol.api.ServiceView;
import pintail.protocol.api.WorkView;
import pintail.protocol.units.Durations;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemResult;
import pintail.protocol.work.ProcessState;
import pintail.system.support.Api;
import pintail.system.support.Cgroups;
import pintail.system.support.Extended;
import pintail.system.support.Gated;
import pintail.system.support.Leftovers;
import pintail.system.support.Needs;
import pintail.system.support.Sandbox;
import pintail.system.support.Service;
import pintail.system.support.Shell;
import pintail.system.support.Victim;

/** Nodes and processes that fall silent or stop working, on a cluster with short timeouts. */
@Extended
class BrokenNodesIT {
    private static final Duration NODE_TIMEOUT = Duration.ofSeconds(8);
    private static final NodeName N1 = new NodeName("n1");
    private static Sandbox sandbox;
    private static Shell me;
    private static Api api;

    @BeforeAll
    static void up() throws IOException {
        sandbox = new Sandbox();
        me = sandbox.shell();
        api = sandbox.up(
                        "--nodes 2 --memory 4G --cpus 4 --set share.stop.timeout=1s --set process.timeout=25s --set node.timeout="
                                + Durations.format(NODE_TIMEOUT))
                .api();
    }

    @AfterEach
    void leavesNothing() {
        sandbox.resumeAll();
        api.send("DELETE", "/api/v1/work", "");
        Leftovers.awaitNone(sandbox, api);
    }

    @AfterAll
    static void down() throws IOException {
        sandbox.close();
    }

    @Test
    void aLostNodesJobMovesItsReservationFailsAndWhatWakesThereChangesNothing() {
        Gated job = Gated.job(api, me, 8, Map.of("processes", 2, "cpus", "2.5"));
        job.letThrough(List.of(0, 1));
        job.awaitDone(2);
        ProcessView oldDriver = job.awaitRuns(4).driver(0);
        NodeName node = oldDriver.node();
        Gated program = Gated.reservation(api, me, node).awaitRuns(1);
        Gated cancelled = Gated.job(api, me, 2, Map.of("processes", 1, "machines", node.value()))
                .awaitRuns(1);
        List<Victim> strays = Stream.of(job.workers(2), program.workers(1), cancelled.workers(1), List.of(oldDriver))
                .flatMap(List::stream)
                .filter(process -> process.node().equals(node))
                .map(sandbox::victim)
                .toList();
        assertThat(strays).hasSize(4);
        Victim agent = sandbox.agent(node).orElseThrow();

        agent.pause();
        sandbox.victim(oldDriver).pause();
        // These results wait in the old driver's socket.
        job.letThrough(job.runs());
        api.send("DELETE", "/api/v1/work/" + cancelled.id(), "");
        api.awaitNode(node, NodeView.State.DOWN);

        assertThat(cancelled.awaitCompleted().status().completion()).isEqualTo(Completion.CanceledByUser);
        assertThat(program.awaitCompleted().status().completion()).isEqualTo(Completion.CanceledBySystem);
        assertThat(program.awaitCompleted().status().reason()).contains("node " + node + " was silent");
        assertThat(job.driver(oldDriver.id()).node()).isNotEqualTo(node);
        // The process that is left may have gone on to an item that it had fetched ahead.
        job.awaitDone(3);
        List<ItemResult> accepted = api.results(job.id());

        sandbox.victim(oldDriver).resume();
        assertThat(job.finish().status().completion()).isEqualTo(Completion.EndOfJob);
        assertThat(api.results(job.id())).containsAll(accepted);
        assertThat(job.runs()).containsOnlyOnce(0, 1);

        agent.resume();
        // The old driver's pid is that of its runner, which stays for other work.
        strays.subList(0, 3).forEach(Victim::awaitEnd);
        api.awaitNode(node, NodeView.State.UP);
        assertThat(program.runs()).hasSize(1);
    }

    @Test
    void anInstanceOnALostNodeIsNotDoubledWhileItRuns() {
        Service service = Service.register(
                api, me, "db", "--autostart --check-command true --shell", "echo $$ >> db-starts; exec sleep 1000");
        ServiceView.Instance first = service.awaitInstance();

        sandbox.agent(first.node()).orElseThrow().pause();

        ServiceView waiting = service.awaitView(view -> view.control().reason().contains("holds the lock")
                || me.lines("db-starts").size() > 1);
        assertThat(me.lines("db-starts")).as(waiting.control().reason()).hasSize(1);
        sandbox.resumeAll();
        service.awaitSuccessor(first);
        assertThat(sandbox.victim(first.pid())).isEmpty();
        service.ducc("unregister", "").succeeded();
    }

    @Test
    void aHeadThatStandsStillForLongerThanTheNodeTimeoutLosesNoNode() {
        List<Gated> programs = api.nodes().stream()
                .map(node -> Gated.reservation(api, me, node.name()).awaitRuns(1))
                .toList();
        Victim head = sandbox.head().orElseThrow();

        head.pause();
        await().pollDelay(NODE_TIMEOUT.plusSeconds(3)).until(head::alive);
        head.resume();

        await().during(Duration.ofSeconds(3))
                .until(() -> api.nodes().stream().allMatch(node -> node.state() == NodeView.State.UP));
        programs.forEach(Gated::letAllThrough);
        assertThat(programs)
                .extracting(program -> program.awaitCompleted().status().exitCode())
                .containsExactly(42, 42);
    }

    @Test
    void aHungRunnerIsReplacedAtNoCost() {
        Gated job =
                Gated.job(api, me, 3, Map.of("processes", 1, "machines", "n1")).awaitRuns(1);
        Victim runner = sandbox.victim(job.driver(0));

        runner.pause();

        assertThat(job.finish())
                .extracting(
                        work -> work.status().completion(), work -> work.items().retried())
                .containsExactly(Completion.EndOfJob, 0L);
        assertThat(runner.alive()).isFalse();
    }

    @Test
    void aNodeOnWhichLaunchesFailIsAvoided() throws IOException {
        NodeName favourite = runTrue().get(0).node();
        List<Path> cgroups = Cgroups.ofAgent(sandbox.agentFolder(favourite));
        Needs.that(!cgroups.isEmpty(), "needs cgroups");
        Leftovers.awaitNone(sandbox, api);

        Files.delete(cgroups.get(0));
        try {
            assertThat(runTrue())
                    .extracting(ProcessView::state, process -> process.node().equals(favourite))
                    .containsExactly(tuple(ProcessState.LaunchFailed, true), tuple(ProcessState.Stopped, false));
            await().until(() -> runTrue().size() == 1);
            assertThat(api.node(favourite).details().note()).contains("launch");

            Gated job = Gated.job(api, me, 4, Map.of("processes", 2, "cpus", "2.5"));
            api.awaitWork(
                    job.id(),
                    work -> work.processes().stream()
                            .anyMatch(process -> process.state() == ProcessState.LaunchFailed));
            assertThat(job.finish().status().succeeded()).isTrue();
        } finally {
            sandbox.agent(favourite).orElseThrow().terminate();
            api.awaitNode(favourite, NodeView.State.DOWN);
            me.ducc("up").succeeded();
        }
        Gated.reservation(api, me, favourite).awaitRuns(1).workers(1);
        assertThat(api.node(favourite).details().note()).isEmpty();
    }

    private static List<ProcessView> runTrue() {
        WorkView ended = api.awaitCompleted(api.submit(Map.of(
                "kind",
                "reservation",
                "command",
                List.of("true"),
                "working_directory",
                me.folder().toString(),
                "log_dir",
                "logs")));
        assertThat(ended.status().succeeded()).as("%s", ended).isTrue();
        return ended.processes();
    }

    /** A frozen process ignores SIGKILL, as one does that waits for a dead disk. */
    @Test
    void aProcessThatWillNotDieLetsItsWorkEndAndKeepsItsNodeOutOfServiceUntilItHasGone() throws IOException {
        Needs.that(Cgroups.ownFreezer().isPresent(), "needs the freezer of cgroup v1");
        Gated program = Gated.reservation(api, me, N1).awaitRuns(1);
        Path freezer =
                Files.createDirectory(Cgroups.ownFreezer().orElseThrow().resolve("pintail-test-" + UUID.randomUUID()));
        Gated next;
        try {
            Files.writeString(
                    freezer.resolve("cgroup.procs"),
                    Long.toString(sandbox.victim(program.workers(1).get(0)).pid()));
            Files.writeString(freezer.resolve("freezer.state"), "FROZEN");
            api.send("DELETE", "/api/v1/work/" + program.id(), "");

            assertThat(program.awaitCompleted().processes().get(0).status().reason())
                    .contains("SIGKILL has not ended", "30s");
            assertThat(api.awaitNode(N1, NodeView.State.FAULTY).details().note())
                    .contains("share " + program.id() + ".1");
            next = Gated.reservation(api, me, N1);
            assertThat(me.ducc("why " + next.id()).succeeded().out()).contains("faulty");
        } finally {
            Files.writeString(freezer.resolve("freezer.state"), "THAWED");
            program.letAllThrough();
            await().until(() -> freezer.toFile().delete());
        }
        next.awaitRuns(1);
        assertThat(api.node(N1).state()).isEqualTo(NodeView.State.UP);
    }
}
