package pintail.orchestrator.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.FrameworkStatus;
import pintail.orchestrator.map.ProposedPlan;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.Json;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.options.Options;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Completion;
import pintail.protocol.work.FrameworkType;
import pintail.protocol.work.Program;
import pintail.protocol.work.Role;
import pintail.protocol.work.WorkState;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.Placement;
import pintail.resourcemanager.view.Plan;
import pintail.resourcemanager.view.ProcessNeeds;
import pintail.transport.local.UnixAccount;

class FrameworkSharesTest extends SupervisedCluster {
    private static final FrameworkLaunch SLEEP =
            new FrameworkLaunch(new Program.Shell("sleep 9"), new TreeMap<>(), List.of());
    private static final Resources GIGABYTE = Resources.of(Sizes.GIB, 500);

    private final FrameworkShares frameworkShares = supervisors.frameworkShares();
    private final WorkId framework = submit(new Validator(Settings.DEFAULTS)
            .framework(
                    FrameworkType.MESOS,
                    Options.of(Json.MAPPER.createObjectNode()),
                    new Validator.Context(
                            new UnixAccount(Requests.OPS, 1000, 1000, "/home/ops"),
                            Classes.builtIn(),
                            id -> new WorkId(0))));

    private void ask(Ask.Kind kind, int count) {
        Work work = map.get(framework);
        map.put(work.with(work.status()
                .with(FrameworkStatus.NONE.withAsks(
                        List.of(Ask.of("ask", kind, count, new ProcessNeeds(GIGABYTE, List.of())))))));
    }

    private ShareId share(int number) {
        return new ShareId(framework, number);
    }

    private long memoryLimit() {
        return supervisors
                .cgroups()
                .limitsOf(map, map.get(framework), map.find(share(1)).orElseThrow())
                .memoryBytes();
    }

    private void hostWithPlaceholder() {
        ask(Ask.Kind.FAIR, 2);
        settle();
        frameworkShares.launch(map, share(1), "host", SLEEP);
        frameworkShares.extend(map, share(1), share(2), "placeholder");
        starts(share(1).toString());
    }

    @Test
    void anOfferIsNobodysUseAndIsCarvedIntoTasks() {
        ask(Ask.Kind.SPARE, 1);
        settle();
        assertThat(node("n1").totals().freeMemoryBytes()).isEqualTo(16 * Sizes.GIB);

        var task = new FrameworkShares.Portion(GIGABYTE, "task", SLEEP);
        assertThatThrownBy(() -> frameworkShares.carve(map, List.of(share(1)), Collections.nCopies(5, task)))
                .hasMessageContaining("cannot be carved");
        frameworkShares.carve(map, List.of(share(1)), List.of(task, task));
        starts(share(2).toString());

        assertThat(wanted(framework)).containsExactly("worker 2 on n1", "worker 3 on n1");
        assertThat(node("n1").totals().freeMemoryBytes()).isEqualTo(14 * Sizes.GIB);
        assertThat(view(framework).state()).isEqualTo(WorkState.Running);
    }

    @Test
    void aPlaceholderRaisesItsHostsLimitUntilItIsReleasedEvenIfPreempted() {
        hostWithPlaceholder();
        supervisors
                .accounting()
                .deallocate(
                        map,
                        map.find(share(2)).orElseThrow(),
                        supervisors.accounting().terminate(Deallocation.Cause.Forced, ""));
        assertThat(memoryLimit()).isEqualTo(2 * Sizes.GIB);

        frameworkShares.release(map, share(2), "");
        assertThat(memoryLimit()).isEqualTo(Sizes.GIB);
    }

    @Test
    void aPlaceholderEndsWithItsHostAndTheFrameworkGoesOn() {
        hostWithPlaceholder();
        ends(share(1).toString(), ShareStatus.Cause.EXITED, 1);

        assertThat(map.liveOn(NODE)).isEmpty();
        assertThat(map.get(framework).active()).isTrue();
        assertThat(Json.write(map.processesOf(framework))).doesNotContain("sleep");
    }

    @Test
    void aLostNodeTakesHostAndPlaceholder() {
        hostWithPlaceholder();
        supervisors.agents().lose(map, NODE, "silent");

        assertThat(map.liveOn(NODE)).isEmpty();
    }

    @Test
    void theEndWaitsForProgramsButNotForVacantShares() {
        hostWithPlaceholder();
        supervisors.accounting().end(map, framework, WorkOutcome.of(Completion.CanceledByUser, ""));
        assertThat(map.liveOn(NODE)).extracting(WorkProcess::id).containsExactly(share(1));

        ends(share(1).toString(), ShareStatus.Cause.STOPPED, 143);
        assertThat(map.get(framework).completed()).isTrue();
    }

    @Test
    void aPlanForAnAskThatHasSinceChangedGrantsNothing() {
        ask(Ask.Kind.FAIR, 1);
        Placement larger = new Placement(Role.WORKER, NODE, GIGABYTE.times(2), PoolPath.DEFAULT, true);
        for (String key : List.of("ask", "withdrawn")) {
            Plan stale = new Plan(List.of(new Plan.Grant(framework, List.of(larger), key)), List.of(), new TreeMap<>());
            supervisors.plans().apply(map, new ProposedPlan(stale, map.loadedAt()));
        }

        assertThat(map.processesOf(framework)).isEmpty();
    }
}
