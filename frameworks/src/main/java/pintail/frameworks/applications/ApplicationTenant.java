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
import pintail.frameworks.Desk;
import pintail.frameworks.Tenant;
import pintail.orchestrator.access.HeadAddress;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.protocol.Refusal;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.FinalStatus;
import pintail.protocol.state.Settings;
import pintail.protocol.work.Completion;
import pintail.protocol.work.FrameworkType;
import pintail.transport.TokenSigner;

/** Keeps a {@link Run} for each application that has not ended, and admits their masters. */
public final class ApplicationTenant implements Tenant {
    private static final int MOST_NEW_OF_A_USER = 100;
    private static final int MOST_UNFINISHED_OF_A_USER = 1000;
    private static final Duration ADMISSION_INTERVAL = Duration.ofSeconds(1);

    final ApplicationCatalog catalog;
    final Surroundings surroundings;
    private final WorkCatalog works;
    private final SortedMap<WorkId, Run> runs = new ConcurrentSkipListMap<>();
    private @Nullable Records records;
    private Instant nextAdmission = Instant.EPOCH;

    /** {@code head} is empty until the web server listens. */
    public ApplicationTenant(
            PublishedMap published,
            WorkCatalog works,
            Settings settings,
            TokenSigner signer,
            Supplier<Optional<HeadAddress>> head) {
        this.catalog = new ApplicationCatalog(published);
        this.surroundings = new Surroundings(Timeouts.of(settings), new MasterTokens(signer), head);
        this.works = works;
    }

    @Override
    public FrameworkType type() {
        return FrameworkType.APPLICATION;
    }

    @Override
    public void restore(Desk desk) {
        runs.values().forEach(Run::hangUp);
        runs.clear();
        records = new Records(desk, catalog);
        for (Application application : records.all(kept -> kept.submitted() != null && kept.outcome() == null)) {
            WorkId work = requireNonNull(application.submitted()).work();
            Run run = new Run(records, surroundings, application);
            if (desk.map().find(work).filter(Work::active).isPresent()) {
                runs.put(work, run);
            } else {
                run.conclude(desk.map()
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
    public void changed(Desk desk, Work framework, List<WorkProcess> shares) {
        Run run = runs.get(framework.id());
        if (run != null) {
            run.advance();
            if (run.ended()) {
                runs.remove(framework.id());
                nextAdmission = Instant.EPOCH;
            }
        }
    }

    @Override
    public boolean wantsTicks() {
        return !runs.isEmpty();
    }

    @Override
    public void tick(Desk desk) {
        runs.values().forEach(Run::tick);
        if (!desk.now().isBefore(nextAdmission)) {
            admit(desk);
        }
    }

    /** A user's applications go by priority and then by age, and a small one does not overtake a large one. */
    private void admit(Desk desk) {
        nextAdmission = desk.now().plus(ADMISSION_INTERVAL);
        List<Run> active =
                runs.values().stream().filter(run -> run.work().active()).toList();
        if (active.stream().allMatch(Run::admitted)) {
            return;
        }
        MasterLimit limit = new MasterLimit(desk.map());
        Map<MasterLimit.Owner, Queue<Run>> queues = new LinkedHashMap<>();
        active.stream()
                .filter(Run::admitted)
                .forEach(run -> limit.count(new MasterLimit.Owner(run.work()), run.master()));
        Comparator<Run> order = Comparator.<Run>comparingInt(
                        run -> -run.work().spec().scheduling().position().priority())
                .thenComparing(run -> run.work().id());
        active.stream()
                .filter(run -> !run.admitted())
                .forEach(run -> queues.computeIfAbsent(
                                new MasterLimit.Owner(run.work()), first -> new PriorityQueue<>(order))
                        .add(run));
        while (!queues.isEmpty()) {
            queues.entrySet().removeIf(turn -> !admitFirst(turn.getKey(), turn.getValue(), limit));
        }
    }

    /** Returns whether the owner should have another turn. */
    private static boolean admitFirst(MasterLimit.Owner owner, Queue<Run> waiting, MasterLimit limit) {
        Optional<String> obstacle = limit.obstacle(owner, waiting.element().master());
        if (obstacle.isPresent()) {
            waiting.forEach(run -> run.holdBack(obstacle.get()));
            return false;
        }
        limit.count(owner, waiting.element().master());
        waiting.remove().admit();
        return !waiting.isEmpty();
    }

    private Records records() {
        return requireNonNull(records);
    }

    /** Ids that are never submitted give way to the user's newer ones. */
    ApplicationId create(Desk desk, UserName user) {
        Instant now = desk.now();
        int number = 1;
        while (records().find(ApplicationId.of(now, number)).isPresent()) {
            number++;
        }
        List<Application> idle = records()
                .all(other -> other.submitted() == null
                        && other.outcome() == null
                        && other.user().equals(user));
        if (idle.size() >= MOST_NEW_OF_A_USER) {
            records().forget(idle.get(0));
        }
        ApplicationId id = ApplicationId.of(now, number);
        records().save(new Application(id, user, now, null, List.of(), null));
        return id;
    }

    /** {@code scheduling} makes the record of the submission, once the work has its id. A repeat changes nothing. */
    void submit(
            Desk desk,
            ApplicationId id,
            Work draft,
            FrameworkLaunch master,
            Function<WorkId, Application.Submitted> terms) {
        Application application = records().get(id);
        if (application.submitted() != null || application.outcome() != null) {
            return;
        }
        if (runs.values().stream()
                        .filter(run -> run.work().user().equals(draft.user()))
                        .count()
                >= MOST_UNFINISHED_OF_A_USER) {
            throw Refusal.conflict(
                    draft.user() + " has " + MOST_UNFINISHED_OF_A_USER + " unfinished applications, which is the most");
        }
        WorkId work = desk.create(draft).id();
        Application accepted = application.with(terms.apply(work));
        records().save(accepted);
        records().masters.put(id.value(), master);
        runs.put(work, new Run(records(), surroundings, accepted));
        admit(desk);
    }

    /** Returns the work that has yet to be cancelled, if it has any. */
    Optional<WorkId> withdraw(Desk desk, ApplicationId id, String why) {
        Application application = records().get(id);
        if (application.outcome() != null) {
            return Optional.empty();
        }
        if (application.submitted() == null) {
            records()
                    .conclude(
                            application,
                            new Application.Outcome(
                                    ApplicationView.State.KILLED, FinalStatus.KILLED, why, 0, desk.now()));
            return Optional.empty();
        }
        return Optional.of(application.submitted().work());
    }

    Run runOf(ApplicationId id) {
        return records()
                .find(id)
                .map(Application::submitted)
                .map(submitted -> runs.get(submitted.work()))
                .orElseThrow(Masters::unknown);
    }
}
