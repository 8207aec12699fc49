package pintail.head.simulate;

import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import pintail.orchestrator.admission.WorkFactory;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.ProposedPlan;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.map.WorkSpec;
import pintail.orchestrator.scheduling.Planner;
import pintail.orchestrator.supervisor.Demands;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.job.DriverReport;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;
import pintail.transport.local.UnixAccount;

/** The head's real validator, supervisors, planner and map, with no threads, store or broker around them. */
final class SimulatedHead {
    private static final UUID SESSION = new UUID(0, 0);

    private final Supervisors supervisors;
    private final Validator validator;
    private final WorkFactory factory;
    private final Planner planner;
    private final OrMap map;
    private final Inventory inventory;
    private long reports;

    SimulatedHead(Scenario scenario, InstantSource clock) {
        supervisors = Supervisors.create(scenario.settings(), clock);
        validator = new Validator(scenario.settings());
        factory = new WorkFactory(clock, () -> SESSION, supervisors.accounting());
        planner = new Planner(new Demands(supervisors.hosts()), scenario.settings(), clock);
        inventory = new Inventory(scenario.node(), List.of(), new TreeMap<>(), Enforcement.POLLING, null, "", "");
        map = new OrMap(new Delta(0, true, List.of(), List.of(), List.of(), null, Delta.Removed.NOTHING), 0);
        map.put(scenario.policy());
        for (int number = 1; number <= scenario.nodes(); number++) {
            agentSays(new NodeName("node" + number), List.of());
        }
    }

    WorkSpec validate(TracedJob job) {
        Map<String, Object> body = new HashMap<>(Map.of(
                WorkOption.RANGE.key(), "1-" + job.itemMillis().size(), WorkOption.COMMAND.key(), List.of("true")));
        job.options().forEach((option, value) -> body.put(option.key(), value));
        // Workers that say when they are ready, like DUCC's, are the ones that a class's initialization cap holds back.
        body.put(WorkOption.STREAM.key(), true);
        body.put(WorkOption.READY.key(), true);
        UnixAccount account = new UnixAccount(job.user(), 1000, 1000, "/");
        Validator.Context context = new Validator.Context(account, map.policy().classes(), other -> {
            throw Refusal.invalid("simulated jobs cannot wait for each other");
        });
        return validator.submission(Options.of(Json.MAPPER.valueToTree(body)), context);
    }

    Work submit(UserName user, WorkSpec spec) {
        return factory.create(map, factory.draft(user, spec, null));
    }

    Work work(WorkId id) {
        return map.get(id);
    }

    void started(WorkProcess process) {
        agentSays(process.node(), List.of(new ShareStatus(process.id(), 1L, null, ShareStatus.Usage.NONE, null)));
    }

    void stopped(WorkProcess process) {
        ShareStatus.End end = new ShareStatus.End(ShareStatus.Cause.STOPPED, 0, "");
        agentSays(process.node(), List.of(new ShareStatus(process.id(), 1L, null, ShareStatus.Usage.NONE, end)));
    }

    private void agentSays(NodeName node, List<ShareStatus> shares) {
        supervisors.agents().take(map, node, new NodeReport(SESSION, ++reports, null, inventory, shares));
    }

    void driverSays(ShareId driver, long total, long remaining, List<DriverReport.Progress> processes) {
        ItemCounts counts = new ItemCounts(total, total - remaining, 0, 0, 0);
        DriverReport.Outcome outcome = remaining == 0 ? new DriverReport.Outcome(Completion.EndOfJob, "") : null;
        supervisors
                .drivers()
                .take(
                        map,
                        new DriverReport(
                                driver, ++reports, counts, remaining, processes, outcome, /* partial= */ false));
    }

    /** What has changed since the last call. The planner hears of it too. */
    Delta publish() {
        Delta delta = map.takeChanges(0).toPublish();
        planner.take(delta);
        delta.works().stream().filter(Work::completed).forEach(work -> map.prune(work.id()));
        return delta;
    }

    /** Carries out one plan, or answers false if the planner has nothing to propose. */
    boolean schedule() {
        Optional<ProposedPlan> plan = planner.propose();
        plan.ifPresent(proposed -> supervisors.plans().take(map, proposed));
        return plan.isPresent();
    }
}
