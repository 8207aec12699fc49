package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.applications.AttemptLifecycle.State;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.ContainerView;
import pintail.protocol.applications.FinalStatus;
import pintail.protocol.applications.Master;
import pintail.protocol.text.Refusal;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.ProcessNeeds;

/**
 * Runs one application from its submission to its end. What it asks for follows from its records and its shares alone,
 * so {@link #advance} can be called at any time.
 */
final class ApplicationRunner {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    /** Each is saved with every grant. The others wait until these are met. */
    private static final int MAX_POSTED = 50;

    /** Checks stop only while the store takes no changes, and then no master can be heard either. */
    static final Duration OUTAGE = Duration.ofSeconds(20);

    private final ApplicationRecords records;
    private final FrameworkContext context;
    private final ApplicationId id;
    private final Application.Submitted submitted;
    private final ApplicationTimeouts timeouts;
    private final Attempts attempts;
    private final Containers containers;
    private final AllocateHandler allocateHandler;
    private final Map<String, Instant> wantedSince = new HashMap<>();
    private @Nullable Double progress;
    private boolean admitted;
    private Instant nextCheck;

    ApplicationRunner(ApplicationRecords records, ApplicationContext applicationContext, Application application) {
        this.records = records;
        context = records.context;
        id = application.id();
        nextCheck = context.now();
        submitted = requireNonNull(application.submitted());
        timeouts = applicationContext.timeouts();
        attempts = new Attempts(records, applicationContext, application);
        containers = new Containers(records, submitted.work(), timeouts.launch());
        allocateHandler = new AllocateHandler(records, id, containers);
        context.map().find(submitted.work()).map(Work::status).ifPresent(status -> {
            progress = status.frameworkStatus().progress();
            admitted =
                    status.lastProcess() > 0 || !status.frameworkStatus().asks().isEmpty();
        });
    }

    Work work() {
        return context.map().find(submitted.work()).orElseThrow();
    }

    Resources master() {
        return submitted.master();
    }

    boolean admitted() {
        return admitted;
    }

    boolean ended() {
        return records.find(id)
                .filter(application -> application.outcome() == null)
                .isEmpty();
    }

    void admit() {
        admitted = true;
        advance();
    }

    void holdBack(String why) {
        context.describe(submitted.work(), "", null, why);
    }

    void failWaitingHeartbeat() {
        allocateHandler.failWaitingHeartbeat();
    }

    void tick() {
        if (admitted && !context.now().isBefore(nextCheck)) {
            advance();
        }
    }

    void advance() {
        if (ended()) {
            return;
        }
        Map<Boolean, List<WorkProcess>> shares = context.map().processesOf(submitted.work()).stream()
                .collect(Collectors.partitioningBy(
                        share -> requireNonNull(share.frameworkShare()).ask().equals(Attempts.ASK)));
        List<WorkProcess> masters = requireNonNull(shares.get(true));
        if (context.now().isAfter(nextCheck.plus(OUTAGE))) {
            attempts.heardFromMaster();
            containers.restartClocks();
        }
        allocateHandler.due().ifPresent(waiting -> attempts.heardFromMaster());
        if (work().active()) {
            attempts.follow(masters);
        }
        WorkOutcome outcome = work().status().outcome();
        if (outcome != null) {
            context.describe(submitted.work(), records.get(id).trackingUrl(), progress, "");
            conclude(outcome);
            return;
        }
        if (!admitted) {
            return;
        }
        Attempt current = records.get(id).currentAttempt().orElse(null);
        if (current == null || current.state() == State.FINISHING) {
            allocateHandler.close(current == null ? Masters.unknown() : finished());
        }
        List<ContainerRequest> unmet = containers.match(
                requireNonNull(shares.get(false)),
                allocateHandler.allocateState().requests());
        // A successor waits until the last master has gone, so that there are never two.
        boolean wantsMaster = current == null && masters.stream().noneMatch(WorkProcess::live);
        List<Ask> asks = asksFor(unmet);
        context.ask(submitted.work(), wantsMaster ? List.of(attempts.ask()) : asks);
        context.describe(submitted.work(), records.get(id).trackingUrl(), progress, noteOn(current));
        allocateHandler.answerIfDue(unmet);
        Instant soon = context.now().plus(CHECK_INTERVAL);
        nextCheck = allocateHandler.due().filter(soon::isAfter).orElse(soon);
    }

    private List<Ask> asksFor(List<ContainerRequest> unmet) {
        wantedSince.keySet().retainAll(unmet.stream().map(ContainerRequest::key).collect(Collectors.toSet()));
        Set<NodeName> blacklist = allocateHandler.allocateState().blacklist().stream()
                .filter(context.map().nodes()::containsKey)
                .collect(Collectors.toSet());
        List<Ask> asks = new ArrayList<>();
        for (ContainerRequest request : unmet.subList(0, Math.min(unmet.size(), MAX_POSTED))) {
            Duration waited =
                    Duration.between(wantedSince.computeIfAbsent(request.key(), first -> context.now()), context.now());
            ProcessNeeds needs = new ProcessNeeds(
                    request.each(), request.locality().after(waited, timeouts.locality(), context.map()));
            asks.add(new Ask(request.key(), Ask.Kind.FAIR, request.count(), needs, blacklist, null));
        }
        return asks;
    }

    private String noteOn(@Nullable Attempt current) {
        if (current == null) {
            return id + " waits for a share for its master";
        }
        return id + ", attempt " + current.number() + ": its master has "
                + switch (current.state()) {
                    case LAUNCHED -> "yet to register";
                    case REGISTERED -> "registered";
                    case FINISHING, FINISHED, FAILED, ABORTED -> "finished";
                };
    }

    void conclude(WorkOutcome outcome) {
        allocateHandler.close(Masters.unknown());
        containers.all().forEach(container -> containers.forget(container.view()));
        attempts.conclude(outcome, requireNonNullElse(progress, 0.0));
    }

    /** Returns response 0, and the memo. */
    AllocateState register(long attempt, Attempt.Contact contact) {
        advance();
        Attempt current = requireCurrent(attempt);
        allocateHandler.open();
        records.save(records.get(id).with(current.registered(contact)));
        advance();
        return allocateHandler.allocateState();
    }

    /** {@code objection} to its asks counts only if the heartbeat is no repeat. */
    CompletableFuture<Master.Allocation> allocate(
            long attempt, RequestValidator.Heartbeat heartbeat, Optional<Refusal> objection) {
        var unused = requireRegistered(attempt);
        Optional<Master.Allocation> replay = allocateHandler.replayFor(heartbeat.responseId());
        if (replay.isPresent()) {
            return CompletableFuture.completedFuture(replay.get());
        }
        if (objection.isPresent()) {
            throw objection.get();
        }
        CompletableFuture<Master.Allocation> answer = allocateHandler.handle(heartbeat);
        progress = heartbeat.progress() != null ? heartbeat.progress() : progress;
        advance();
        return answer;
    }

    ContainerView launch(long attempt, int container, String name, FrameworkLaunch launch) {
        var unused = requireRegistered(attempt);
        return containers.launch(container, name, launch);
    }

    void stop(long attempt, int container) {
        var unused = requireRegistered(attempt);
        containers.release(container, "stopped by its master");
    }

    /** The work ends once the master has exited, so that the last of its output is not cut off. */
    void finish(long attempt, Attempt.FinalReport finalReport, String trackingUrl) {
        if (records.get(id).currentAttempt().map(Attempt::finalReport).equals(Optional.of(finalReport))) {
            return;
        }
        records.save(records.get(id).with(requireRegistered(attempt).finished(finalReport, trackingUrl)));
        progress = finalReport.status() == FinalStatus.SUCCEEDED ? Double.valueOf(1) : progress;
        containers
                .all()
                .forEach(container -> containers.release(container.view().id(), "its master has finished"));
        advance();
    }

    private Attempt requireCurrent(long number) {
        Attempt attempt = records.get(id)
                .currentAttempt()
                .filter(current -> current.number() == number && work().active())
                .orElseThrow(Masters::unknown);
        if (attempt.state() == State.FINISHING) {
            throw finished();
        }
        attempts.heardFromMaster();
        return attempt;
    }

    private Attempt requireRegistered(long number) {
        Attempt attempt = requireCurrent(number);
        if (attempt.state() == State.LAUNCHED) {
            throw Refusal.conflict("this master has not registered");
        }
        return attempt;
    }

    private static Refusal finished() {
        return Refusal.conflict("this master has finished");
    }
}
