package pintail.orchestrator.maintenance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.admission.WorkFactory;
import pintail.orchestrator.map.Cron;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.ReportQueue;
import pintail.orchestrator.map.ScheduleProgress;
import pintail.orchestrator.map.StartConditions;
import pintail.orchestrator.map.Work;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.text.Refusal;

/** Submits the runs of schedules. A time stays due until a commit has settled it, so a failed commit loses none. */
public final class Schedules {
    public static final Duration TICK = Duration.ofMillis(250);

    /** As in cron(8), a clock that goes back further than this has been corrected, and its new time holds at once. */
    private static final Duration MAX_CLOCK_STEP = Duration.ofHours(3);

    private final Map<WorkId, Upcoming> upcoming = new ConcurrentHashMap<>();
    private final ReportQueue writer;
    private final WorkFactory factory;
    private final BooleanSupplier blocked;
    private final InstantSource clock;
    private final Instant started;

    private record Upcoming(Instant settledUntil, @Nullable Instant next) {
        boolean isAheadOf(Instant now) {
            return settledUntil.isAfter(now.plus(MAX_CLOCK_STEP));
        }
    }

    /** {@code blocked} says whether an administrator has blocked submissions. */
    public Schedules(ReportQueue writer, WorkFactory factory, BooleanSupplier blocked, InstantSource clock) {
        this.writer = writer;
        this.factory = factory;
        this.blocked = blocked;
        this.clock = clock;
        started = clock.instant();
    }

    public void onDelta(Delta delta) {
        for (Work work : delta.works()) {
            if (work.isSchedule() && work.active()) {
                upcoming.put(work.id(), upcomingOf(work));
            } else if (work.isSchedule()) {
                upcoming.remove(work.id());
            }
        }
    }

    private Upcoming upcomingOf(Work schedule) {
        Instant settled = progressOf(schedule).settledUntil();
        return new Upcoming(settled, cronOf(schedule).nextAfter(settled).orElse(null));
    }

    /** 0.1.0 stored none, so its schedules count from this head's start. */
    private ScheduleProgress progressOf(Work schedule) {
        return requireNonNullElse(
                schedule.status().conditions().scheduleProgress(), new ScheduleProgress(started, null));
    }

    private static Cron cronOf(Work schedule) {
        return requireNonNull(schedule.spec().trigger().cron());
    }

    public void tick() {
        Instant now = clock.instant();
        upcoming.forEach((id, times) -> {
            if ((times.next != null && !times.next.isAfter(now)) || times.isAheadOf(now)) {
                writer.offer(map -> map.find(id).filter(Work::active).ifPresent(schedule -> settle(map, schedule)));
            }
        });
    }

    /** Of several times that are due, only the last gets a run. */
    private void settle(OrMap map, Work schedule) {
        Instant now = clock.instant();
        Upcoming times = upcomingOf(schedule);
        StartConditions conditions = schedule.status().conditions();
        WorkView.Skip skip = progressOf(schedule).lastSkip();
        if (times.next != null && !times.next.isAfter(now)) {
            Cron cron = cronOf(schedule);
            Instant last = cron.lastBetween(times.next, now);
            if (last.isAfter(times.next)) {
                Instant missed = cron.lastBetween(times.next, last.minusSeconds(1));
                skip = new WorkView.Skip(
                        missed,
                        missed.isBefore(started) ? "the head was stopped" : "the head was busy or could not save");
            }
            try {
                conditions = conditions.withLastRun(run(map, schedule, last));
            } catch (Refusal obstacle) {
                skip = new WorkView.Skip(last, obstacle.getMessage());
            }
        } else if (!times.isAheadOf(now)) {
            return;
        }
        map.put(schedule.with(schedule.status().withConditions(conditions.with(new ScheduleProgress(now, skip)))));
    }

    /** Refuses while the last run is unfinished, since slow runs must not pile up. */
    private WorkId run(OrMap map, Work schedule, Instant time) {
        if (time.isBefore(started)) {
            throw Refusal.conflict("the head was stopped");
        }
        if (schedule.status().conditions().held()) {
            throw Refusal.conflict("it was " + StartConditions.HELD);
        }
        if (blocked.getAsBoolean()) {
            throw Refusal.conflict("submissions were blocked");
        }
        Optional<Work> unfinished = Optional.ofNullable(
                        schedule.status().conditions().lastRun())
                .flatMap(map::find)
                .filter(run -> !run.completed());
        if (unfinished.isPresent()) {
            throw Refusal.conflict(unfinished.get().title() + " was unfinished");
        }
        return factory.create(
                        map, factory.draft(schedule.user(), schedule.spec().unscheduled(), null))
                .id();
    }
}
