package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.FrameworkPlugin;
import pintail.orchestrator.database.HeadAddress;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.FinalStatus;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Completion;
import pintail.protocol.work.FrameworkType;
import pintail.transport.TokenSigner;

/** Keeps an {@link ApplicationRunner} for each application that has not ended, and admits their masters. */
public final class ApplicationPlugin implements FrameworkPlugin {
    private static final int MAX_NEW_PER_USER = 100;
    private static final int MAX_UNFINISHED_PER_USER = 1000;
    private static final Duration ADMISSION_INTERVAL = Duration.ofSeconds(1);

    final ApplicationCatalog catalog;
    final ApplicationContext applicationContext;
    private final WorkCatalog works;
    private final SortedMap<WorkId, ApplicationRunner> runners = new ConcurrentSkipListMap<>();
    private @Nullable ApplicationRecords records;
    private Instant nextAdmission = Instant.EPOCH;

    /** {@code head} is empty until the web server listens. */
    public ApplicationPlugin(
            PublishedMap published,
            WorkCatalog works,
            Settings settings,
            TokenSigner signer,
            Supplier<Optional<HeadAddress>> head) {
        this.catalog = new ApplicationCatalog(published);
        this.applicationContext =
                new ApplicationContext(ApplicationTimeouts.of(settings), new MasterTokens(signer), head);
        this.works = works;
    }

    @Override
    public FrameworkType type() {
        return FrameworkType.APPLICATION;
    }

    @Override
    public void restore(FrameworkContext context) {
        runners.values().forEach(ApplicationRunner::failWaitingHeartbeat);
        runners.clear();
        records = new ApplicationRecords(context, catalog);
        for (Application application : records.all(kept -> kept.submitted() != null && kept.outcome() == null)) {
            WorkId work = requireNonNull(application.submitted()).work();
            ApplicationRunner runner = new ApplicationRunner(records, applicationContext, application);
            if (context.map().find(work).filter(Work::active).isPresent()) {
                runners.put(work, runner);
            } else {
                runner.conclude(context.map()
                        .find(work)
                        .map(ended -> ended.status().outcome())
                        .orElseGet(() -> outcomeOfPruned(work)));
            }
        }
    }

    private WorkOutcome outcomeOfPruned(WorkId work) {
        try {
            return requireNonNull(works.get(work).status().outcome());
        } catch (Refusal gone) {
            return WorkOutcome.of(Completion.CanceledBySystem, gone.getMessage());
        }
    }

    @Override
    public void changed(FrameworkContext context, Work framework, List<WorkProcess> shares) {
        ApplicationRunner runner = runners.get(framework.id());
        if (runner != null) {
            runner.advance();
            if (runner.ended()) {
                runners.remove(framework.id());
                nextAdmission = Instant.EPOCH;
            }
        }
    }

    @Override
    public boolean wantsTicks() {
        return !runners.isEmpty();
    }

    @Override
    public void tick(FrameworkContext context) {
        runners.values().forEach(ApplicationRunner::tick);
        if (!context.now().isBefore(nextAdmission)) {
            admit(context);
        }
    }

    /** A user's applications go by priority and then by age, and a small one does not overtake a large one. */
    private void admit(FrameworkContext context) {
        nextAdmission = context.now().plus(ADMISSION_INTERVAL);
        List<ApplicationRunner> active = runners.values().stream()
                .filter(runner -> runner.work().active())
                .toList();
        if (active.stream().allMatch(ApplicationRunner::admitted)) {
            return;
        }
        MasterLimit limit = new MasterLimit(context.map());
        Map<MasterLimit.Owner, Queue<ApplicationRunner>> queues = new LinkedHashMap<>();
        active.stream()
                .filter(ApplicationRunner::admitted)
                .forEach(runner -> limit.count(new MasterLimit.Owner(runner.work()), runner.master()));
        Comparator<ApplicationRunner> order = Comparator.<ApplicationRunner>comparingInt(
                        runner -> -runner.work().spec().scheduling().position().priority())
                .thenComparing(runner -> runner.work().id());
        active.stream()
                .filter(runner -> !runner.admitted())
                .forEach(runner -> queues.computeIfAbsent(
                                new MasterLimit.Owner(runner.work()), first -> new PriorityQueue<>(order))
                        .add(runner));
        while (!queues.isEmpty()) {
            queues.entrySet().removeIf(turn -> !admitFirst(turn.getKey(), turn.getValue(), limit));
        }
    }

    /** Returns whether the owner should have another turn. */
    private static boolean admitFirst(MasterLimit.Owner owner, Queue<ApplicationRunner> waiting, MasterLimit limit) {
        Optional<String> obstacle = limit.obstacle(owner, waiting.element().master());
        if (obstacle.isPresent()) {
            waiting.forEach(runner -> runner.holdBack(obstacle.get()));
            return false;
        }
        limit.count(owner, waiting.element().master());
        waiting.remove().admit();
        return !waiting.isEmpty();
    }

    private ApplicationRecords records() {
        return requireNonNull(records);
    }

    /** Ids that are never submitted give way to the user's newer ones. */
    ApplicationId create(FrameworkContext context, UserName user) {
        Instant now = context.now();
        int number = 1;
        while (records().find(ApplicationId.of(now, number)).isPresent()) {
            number++;
        }
        List<Application> idle = records()
                .all(other -> other.submitted() == null
                        && other.outcome() == null
                        && other.user().equals(user));
        if (idle.size() >= MAX_NEW_PER_USER) {
            records().forget(idle.get(0));
        }
        ApplicationId id = ApplicationId.of(now, number);
        records().save(new Application(id, user, now, null, List.of(), null));
        return id;
    }

    /** {@code submission} makes the record of the submission, once the work has its id. A repeat changes nothing. */
    void submit(
            FrameworkContext context,
            ApplicationId id,
            Work draft,
            FrameworkLaunch master,
            Function<WorkId, Application.Submitted> submission) {
        Application application = records().get(id);
        if (application.submitted() != null || application.outcome() != null) {
            return;
        }
        if (runners.values().stream()
                        .filter(runner -> runner.work().user().equals(draft.user()))
                        .count()
                >= MAX_UNFINISHED_PER_USER) {
            throw Refusal.conflict(
                    draft.user() + " has " + MAX_UNFINISHED_PER_USER + " unfinished applications, which is the most");
        }
        WorkId work = context.create(draft).id();
        Application accepted = application.with(submission.apply(work));
        records().save(accepted);
        records().masters.put(id.value(), master);
        runners.put(work, new ApplicationRunner(records(), applicationContext, accepted));
        admit(context);
    }

    /** Returns the work that has yet to be cancelled, if it has any. */
    Optional<WorkId> withdraw(FrameworkContext context, ApplicationId id, String why) {
        Application application = records().get(id);
        if (application.outcome() != null) {
            return Optional.empty();
        }
        if (application.submitted() == null) {
            records()
                    .conclude(
                            application,
                            new Application.Outcome(
                                    ApplicationView.State.KILLED, FinalStatus.KILLED, why, 0, context.now()));
            return Optional.empty();
        }
        return Optional.of(application.submitted().work());
    }

    ApplicationRunner runnerOf(ApplicationId id) {
        return records()
                .find(id)
                .map(Application::submitted)
                .map(submitted -> runners.get(submitted.work()))
                .orElseThrow(Masters::unknown);
    }
}
