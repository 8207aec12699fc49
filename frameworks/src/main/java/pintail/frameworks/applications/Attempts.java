package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import pintail.frameworks.FrameworkContext;
import pintail.orchestrator.database.HeadAddress;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.FinalStatus;
import pintail.protocol.applications.Master;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Durations;
import pintail.protocol.work.Completion;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.ProcessNeeds;

/** Starts one application's master, watches it, and starts it again or ends the work. */
final class Attempts {
    static final String ASK = "master";

    /** For a master that has finished to exit by itself. */
    private static final Duration EXIT_GRACE = Duration.ofSeconds(10);

    /** The other nodes may be full, or closed to its class. */
    private static final Duration AVOID_NODE_FOR = Duration.ofMinutes(1);

    private final ApplicationRecords records;
    private final FrameworkContext context;
    private final ApplicationContext applicationContext;
    private final ApplicationId id;
    private final Application.Submitted submitted;
    private Instant heard;

    Attempts(ApplicationRecords records, ApplicationContext applicationContext, Application application) {
        this.records = records;
        this.context = records.context;
        this.applicationContext = applicationContext;
        this.id = application.id();
        this.submitted = requireNonNull(application.submitted());
        this.heard = context.now();
    }

    void heardFromMaster() {
        heard = context.now();
    }

    /** {@code shares} are those that were granted for a master. */
    void follow(List<WorkProcess> shares) {
        records.get(id).currentAttempt().ifPresent(this::watch);
        shares.stream()
                .filter(share -> share.wanted() && share.vacant())
                .findFirst()
                .ifPresent(share -> applicationContext.head().get().ifPresent(head -> start(share, head)));
    }

    private void start(WorkProcess share, HeadAddress head) {
        Application application = records.get(id);
        int number = application.lastAttempt().map(Attempt::number).orElse(0) + 1;
        FrameworkLaunch given = records.masters.find(id.value()).orElseThrow();
        SortedMap<String, String> environment = new TreeMap<>(given.environment());
        environment.put(Master.URL_VARIABLE, head.url());
        environment.put(Master.CERTIFICATE_VARIABLE, head.trust().pem());
        environment.put(Master.ID_VARIABLE, id.value());
        environment.put(Master.ATTEMPT_VARIABLE, Integer.toString(number));
        environment.put(
                Master.TOKEN_VARIABLE,
                applicationContext.tokens().issue(id, number).value());
        context.launch(
                share.id(), "master " + number, new FrameworkLaunch(given.program(), environment, given.fetches()));
        records.save(application.with(Attempt.launched(number, share, context.now(), head.url())));
        heardFromMaster();
    }

    private void watch(Attempt attempt) {
        WorkProcess share = context.map().find(attempt.share()).orElseThrow();
        // Fetching its files has a timeout of its own, and so has stopping it.
        if (share.observed().pid() == null || !share.wanted()) {
            heardFromMaster();
        }
        boolean finishing = attempt.state() == AttemptLifecycle.State.FINISHING;
        Duration timeout =
                finishing ? EXIT_GRACE : applicationContext.timeouts().master();
        boolean overdue = !context.now().isBefore(heard.plus(timeout));
        if (finishing) {
            if (overdue || !share.live()) {
                context.end(
                        submitted.work(), requireNonNull(attempt.finalReport()).outcome());
            }
        } else if (!share.live()) {
            String reason = share.reason();
            end(attempt, blameFor(share), reason.isEmpty() ? "exited without finishing" : reason);
        } else if (applicationContext
                .head()
                .get()
                .filter(head -> !head.url().equals(attempt.headUrl()))
                .isPresent()) {
            end(attempt, Attempt.Blame.NONE, "the head has moved to another address");
        } else if (overdue) {
            end(
                    attempt,
                    Attempt.Blame.MASTER,
                    (attempt.state() == AttemptLifecycle.State.LAUNCHED
                                    ? "did not register within "
                                    : "was silent for ")
                            + Durations.format(timeout));
        }
    }

    private static Attempt.Blame blameFor(WorkProcess ended) {
        int status = ExitStatus.of(ended);
        if (ended.deallocation() != null || status == ExitStatus.ABORTED) {
            return Attempt.Blame.NONE;
        }
        return status == ExitStatus.LAUNCH_FAILED ? Attempt.Blame.LAUNCH : Attempt.Blame.MASTER;
    }

    private void end(Attempt attempt, Attempt.Blame blame, String why) {
        context.release(attempt.share(), why);
        Application application = records.get(id).with(attempt.ended(new Attempt.End(blame, why, context.now())));
        records.save(application);
        if (application.failures() >= submitted.maxAttempts()) {
            context.end(
                    submitted.work(),
                    WorkOutcome.of(
                            blame == Attempt.Blame.LAUNCH ? Completion.LaunchFailure : Completion.DriverProcessFailed,
                            "its master failed " + Counts.of(application.failures(), "time") + "; attempt "
                                    + attempt.number() + ": " + why));
        }
    }

    static Ask askFor(Resources master, Set<NodeName> avoided) {
        return new Ask(ASK, Ask.Kind.FIRM, 1, new ProcessNeeds(master, List.of()), avoided, null);
    }

    /** For the next master, which keeps off the nodes where a launch has just failed if another could hold it. */
    Ask ask() {
        Application application = records.get(id);
        Set<NodeName> failed = application.attempts().stream()
                .filter(attempt -> attempt.end() != null
                        && attempt.end().blame() == Attempt.Blame.LAUNCH
                        && context.now().isBefore(attempt.end().at().plus(AVOID_NODE_FOR)))
                .map(Attempt::node)
                .collect(Collectors.toSet());
        boolean another = !failed.isEmpty()
                && context.map().nodes().values().stream()
                        .anyMatch(node -> node.inService()
                                && !failed.contains(node.name())
                                && node.runsWorkOf(application.user())
                                && submitted.master().memory()
                                        <= node.capacity().memory());
        return askFor(submitted.master(), another ? failed : Set.of());
    }

    /** Records the application's outcome, whoever ended its work. */
    void conclude(WorkOutcome workOutcome, double progress) {
        Application application = records.get(id);
        Optional<Attempt> current = application.currentAttempt();
        Attempt.FinalReport finalReport = current.map(Attempt::finalReport)
                .filter(given -> given.outcome().equals(workOutcome))
                .orElse(null);
        Instant now = context.now();
        Application.Outcome outcome;
        if (finalReport != null) {
            outcome = new Application.Outcome(
                    ApplicationView.State.FINISHED, finalReport.status(), finalReport.diagnostics(), progress, now);
        } else if (workOutcome.completion() == Completion.LaunchFailure
                || workOutcome.completion() == Completion.DriverProcessFailed) {
            outcome = new Application.Outcome(
                    ApplicationView.State.FAILED, FinalStatus.FAILED, workOutcome.reason(), progress, now);
        } else {
            outcome = new Application.Outcome(
                    ApplicationView.State.KILLED, FinalStatus.KILLED, workOutcome.reason(), progress, now);
        }
        records.conclude(
                current.map(attempt -> application.with(attempt.ended(new Attempt.End(Attempt.Blame.NONE, "", now))))
                        .orElse(application),
                outcome);
    }
}
