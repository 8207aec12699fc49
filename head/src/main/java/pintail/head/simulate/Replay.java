package pintail.head.simulate;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkSpec;
import pintail.protocol.WorkId;
import pintail.protocol.options.WorkOption;
import pintail.protocol.simulation.Timeline;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Durations;

/** Plays one trace on one scenario to its end. Messages and plans take no virtual time. */
final class Replay {
    private static final int MAX_ROUNDS_AT_ONCE = 100_000;

    private final Timeline timeline = new Timeline();
    private final SortedMap<WorkId, SimulatedJob> jobs = new TreeMap<>();
    private final Set<SimulatedJob> jobsToReport = new LinkedHashSet<>();
    private final SimulatedHead head;
    private final ReplayMetrics metrics;
    private final SimulatedJob.Context context;

    private Replay(Scenario scenario, long firstSubmission) {
        head = new SimulatedHead(scenario, timeline);
        metrics = new ReplayMetrics(firstSubmission);
        context = new SimulatedJob.Context(scenario, timeline, head, metrics, jobsToReport::add);
    }

    /** {@code trace} is in the order of submission. */
    static SimulationResults run(String name, Scenario scenario, List<TracedJob> trace) {
        Replay replay = new Replay(scenario, trace.get(0).submittedMillis());
        trace.forEach(replay::scheduleSubmission);
        replay.play();
        return replay.metrics.results(name);
    }

    static SimulationResults runBaseline(Scenario scenario, List<TracedJob> trace) {
        Set<WorkOption> ranking = EnumSet.of(WorkOption.CLASS, WorkOption.POOL, WorkOption.PRIORITY);
        return run(
                "first come, first served",
                scenario.firstComeFirstServed(),
                trace.stream().map(job -> job.without(ranking)).toList());
    }

    private void scheduleSubmission(TracedJob traced) {
        WorkSpec spec = TracedJob.withOrigin(traced.origin(), () -> head.validate(traced));
        if (context.scenario().slotsFor(spec.scheduling().needs().each()) == 0) {
            throw Refusal.invalid("%s: a process needs %s, and a node has %s"
                    .formatted(
                            traced.origin(),
                            spec.scheduling().needs().each(),
                            context.scenario().node()));
        }
        timeline.after(traced.submittedMillis(), () -> {
            Work work = head.submit(traced.user(), spec);
            jobs.put(work.id(), new SimulatedJob(context, traced, work));
            settle();
        });
    }

    private void play() {
        while (timeline.runNextMoment()) {
            if (!jobsToReport.isEmpty()) {
                settle();
            }
        }
        if (!jobs.isEmpty()) {
            throw jobs.values().iterator().next().neverFinished();
        }
    }

    /** Every driver reports first, so that the scheduler knows what each preemption would cost. */
    private void settle() {
        jobsToReport.addAll(jobs.values());
        for (int rounds = 0; exchangeUpdates() || head.schedule(); rounds++) {
            if (rounds == MAX_ROUNDS_AT_ONCE) {
                throw Refusal.conflict(
                        "the scheduler does not settle at " + Durations.format(Duration.ofMillis(timeline.millis())));
            }
        }
        metrics.setLoad(
                jobs.values().stream()
                        .map(SimulatedJob::load)
                        .reduce(ReplayMetrics.Load.NONE, ReplayMetrics.Load::plus),
                timeline.millis());
    }

    /** Gives the head the drivers' reports, and the jobs the head's changes. Answers whether there were any changes. */
    private boolean exchangeUpdates() {
        jobsToReport.forEach(SimulatedJob::report);
        jobsToReport.clear();
        Delta delta = head.publish();
        delta.processes()
                .forEach(
                        process -> requireNonNull(jobs.get(process.id().work())).follow(process));
        delta.works().stream().filter(Work::completed).forEach(work -> jobs.remove(work.id()));
        return !delta.isEmpty();
    }
}
