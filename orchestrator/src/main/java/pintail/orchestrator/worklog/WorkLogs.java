package pintail.orchestrator.worklog;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.EnvironmentState;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.nodes.AgentRequests;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.files.FileQuery;
import pintail.protocol.files.LogNotes;
import pintail.protocol.node.ToAgent;
import pintail.protocol.units.Counts;
import pintail.transport.Threads;

/**
 * Follows the OR map on a thread of its own, and has agents write each work's {@code ducc.log}, and each job's
 * environment, as the work's owner.
 */
public final class WorkLogs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkLogs.class);
    private static final Duration GATHERING = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration FIRST_RETRY = Duration.ofMillis(250);
    /** Each wait is twice the last, so they add up to four minutes. */
    private static final int MOST_RETRIES = 10;

    private static final Duration LONGEST_WAIT_FOR_A_NODE = Duration.ofDays(1);
    private static final Duration UPKEEP_INTERVAL = Duration.ofSeconds(5);
    private static final int MOST_RECALLED = 2000;

    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, Threads.named("work-logs"), new ThreadPoolExecutor.DiscardPolicy());
    private final NavigableMap<WorkId, Story> stories = new TreeMap<>();
    private final Map<UserName, Lane> lanes = new HashMap<>();
    /** The stories that come from the last head's backlog. */
    private final Set<WorkId> recalled = new HashSet<>();

    /** Jobs whose environment could be neither saved nor given up. The next head tries again. */
    private final Set<WorkId> postponed = new HashSet<>();

    /** The lanes with a batch that is gathering or under way. */
    private final Set<Lane> busy = new HashSet<>();

    private final List<CompletableFuture<Boolean>> awaitingQuiet = new ArrayList<>();
    private final PublishedMap map;
    private final LoggedWork works;
    private final AgentRequests agents;
    private final Backlog backlog;
    private final InstantSource clock;
    private boolean started;
    private long newest;

    /** Subscribes to {@code map}, which must not have had its first snapshot yet. */
    public WorkLogs(PublishedMap map, LoggedWork works, AgentRequests agents, Backlog backlog, InstantSource clock) {
        this.map = map;
        this.works = works;
        this.agents = agents;
        this.backlog = backlog;
        this.clock = clock;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        map.subscribe(delta -> after(Duration.ZERO, () -> take(delta)));
    }

    private void after(Duration wait, Runnable task) {
        var unused = thread.schedule(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException failure) {
                        LOG.error("Keeping ducc.log files failed", failure);
                    }
                },
                wait.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private void take(Delta delta) {
        delta.works().forEach(this::take);
        for (WorkProcess process : delta.processes()) {
            Optional.ofNullable(stories.get(process.id().work())).ifPresent(story -> story.take(process));
        }
        delta.touchedWork().stream().map(stories::get).filter(Objects::nonNull).forEach(this::review);
        if (!started) {
            started = true;
            recallMore();
            after(UPKEEP_INTERVAL, this::upkeep);
        } else if (delta.snapshot()) {
            // A commit that was reported as failed may have completed this work all the same.
            delta.removed().works().stream().filter(stories::containsKey).forEach(this::recall);
        }
        if (!delta.nodes().isEmpty()) {
            lanes.values().forEach(this::wake);
        }
    }

    private Story take(Work work) {
        newest = Math.max(newest, work.id().value());
        Story story = stories.get(work.id());
        if (story == null || story.work().state() != work.state()) {
            LOG.debug("{} of {} is {}", work.title(), work.user(), work.state());
        }
        story = stories.computeIfAbsent(work.id(), id -> new Story(work));
        story.take(work);
        return story;
    }

    /** A page at a time, so that a long backlog is never all in memory. */
    private void recallMore() {
        recalled.removeIf(id -> !stories.containsKey(id));
        List<WorkId> page = backlog.nextInherited(MOST_RECALLED - recalled.size());
        recalled.addAll(page);
        page.forEach(this::recall);
        works.releaseEnvironments(page.stream()
                .flatMap(id -> Stream.ofNullable(stories.get(id)))
                .map(Story::work)
                .filter(work -> work.spec().hasEnvironment() && !work.hasUnsavedEnvironment())
                .map(Work::id)
                .toList());
    }

    private void recall(WorkId id) {
        works.find(id).ifPresent(work -> {
            Story story = take(work);
            works.processesOf(id).forEach(story::take);
            review(story);
        });
    }

    /** A story that is waiting to be retried keeps its turn. */
    private void review(Story story) {
        if (story.finished()) {
            stories.remove(story.work().id(), story);
        } else if (story.hasNews() && (story.failures() == 0 || story.failures() > MOST_RETRIES)) {
            enqueue(story);
        }
    }

    private void enqueue(Story story) {
        Lane lane = lanes.computeIfAbsent(story.work().user(), Lane::new);
        lane.due().add(story);
        wake(lane);
    }

    private void wake(Lane lane) {
        if (!lane.due().isEmpty() && busy.add(lane)) {
            after(GATHERING, () -> send(lane));
        }
    }

    private void send(Lane lane) {
        Lane.Batch batch = lane.next(map, clock.instant()).orElse(null);
        if (batch == null) {
            busy.remove(lane);
            announceQuiet();
            return;
        }
        FileQuery query =
                new FileQuery.Notes(batch.parts().stream().map(Lane.Part::notes).toList());
        LOG.debug(
                "Node {} is to write {} of {}",
                batch.node(),
                Counts.of(batch.parts().size(), "log"),
                lane.user());
        var unused = agents.ask(
                        batch.node(), id -> new ToAgent.Read(id, lane.user(), query), LogNotes.Written.class, PATIENCE)
                .thenApply(written -> List.copyOf(written.outcomes()))
                .whenComplete((outcomes, failure) -> after(Duration.ZERO, () -> {
                    try {
                        if (failure == null && !outcomes.isEmpty()) {
                            settle(lane, batch, outcomes);
                        } else {
                            lane.failedBy(batch.node(), clock.instant());
                            batch.parts().forEach(part -> retry(lane, part.story(), String.valueOf(failure)));
                        }
                    } finally {
                        after(lane.due().size() > batch.parts().size() ? Duration.ZERO : GATHERING, () -> send(lane));
                    }
                }));
    }

    private void settle(Lane lane, Lane.Batch batch, List<LogNotes.Outcome> outcomes) {
        lane.servedBy(batch.node());
        Map<WorkId, String> claimed = new TreeMap<>();
        List<Lane.Part> written = new ArrayList<>();
        for (int index = 0; index < batch.parts().size(); index++) {
            Lane.Part part = batch.parts().get(index);
            String folder = index < outcomes.size() ? outcomes.get(index).folder() : null;
            if (index >= outcomes.size()) {
                lane.due().add(part.story());
            } else if (folder == null) {
                retry(lane, part.story(), String.valueOf(outcomes.get(index).error()));
            } else if (part.notes().environment() != null
                    && !outcomes.get(index).environmentSaved()) {
                retry(lane, part.story(), "node " + batch.node() + " has yet to be upgraded");
            } else {
                written.add(part);
                if (part.story().work().folder().isEmpty()) {
                    claimed.put(part.story().work().id(), folder);
                }
            }
        }
        try {
            works.recordFolders(claimed);
            works.releaseEnvironments(written.stream()
                    .filter(part -> part.notes().environment() != null)
                    .map(part -> part.story().work().id())
                    .toList());
        } catch (Refusal unsaved) {
            written.forEach(part -> retry(lane, part.story(), unsaved.getMessage()));
            return;
        }
        for (Lane.Part part : written) {
            part.story().told(part.passage());
            review(part.story());
        }
        recallMore();
    }

    /** Work that is still running gets one more try each time that it changes. */
    private void retry(Lane lane, Story story, String why) {
        lane.due().remove(story);
        int failures = story.failed();
        if (failures <= MOST_RETRIES) {
            LOG.debug("The ducc.log of {} is not written yet: {}", story.work().title(), Texts.oneLine(why));
            after(FIRST_RETRY.multipliedBy(1L << (failures - 1)), () -> enqueue(story));
        } else if (story.work().completed()) {
            giveUp(story, why);
        }
    }

    private void giveUp(Story story, String why) {
        LOG.info("The ducc.log of {} stays unfinished: {}", story.work().title(), Texts.oneLine(why));
        stories.remove(story.work().id(), story);
        if (story.owesEnvironment()) {
            postponed.add(story.work().id());
            if (story.work().spec().environmentState() == EnvironmentState.UNSAVED) {
                works.releaseEnvironments(List.of(story.work().id()));
                postponed.remove(story.work().id());
            }
        }
    }

    private void upkeep() {
        after(UPKEEP_INTERVAL, this::upkeep);
        Instant longAgo = clock.instant().minus(LONGEST_WAIT_FOR_A_NODE);
        for (Lane lane : lanes.values()) {
            if (!busy.contains(lane)) {
                lane.removeCompletedBefore(longAgo).forEach(story -> giveUp(story, "no node is up to write it"));
            }
        }
        recallMore();
        saveBacklog();
    }

    private void saveBacklog() {
        try {
            SortedSet<WorkId> open = new TreeSet<>(stories.navigableKeySet());
            open.addAll(postponed);
            backlog.save(newest, open);
        } catch (Refusal unsaved) {
            LOG.debug("The backlog is not saved: {}", unsaved.getMessage());
        }
    }

    /** Answers true once no batch is gathering or under way, or false after {@code patience}. */
    public CompletableFuture<Boolean> quiet(Duration patience) {
        CompletableFuture<Boolean> quiet = new CompletableFuture<>();
        after(Duration.ZERO, () -> {
            awaitingQuiet.add(quiet);
            announceQuiet();
        });
        return quiet.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void announceQuiet() {
        if (busy.isEmpty()) {
            awaitingQuiet.forEach(quiet -> quiet.complete(true));
            awaitingQuiet.clear();
        }
    }

    /** The thread is never interrupted, since that would close the database's file. */
    @Override
    public void close() {
        after(Duration.ZERO, this::saveBacklog);
        thread.shutdown();
        try {
            thread.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
