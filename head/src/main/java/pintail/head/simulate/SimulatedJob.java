package pintail.head.simulate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.simulation.StandInDriver;
import pintail.protocol.simulation.Timeline;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Role;

/** Stands in for a job's driver and processes. Items go out in order, one to each free pipeline. */
final class SimulatedJob {
    private final Stage stage;
    private final TracedJob traced;
    private final WorkId id;
    private final int pipelines;
    private final int maxProcesses;
    private final double slot;
    private final SortedMap<ShareId, Worker> workers = new TreeMap<>();
    private final Deque<Long> interrupted = new ArrayDeque<>();
    private @Nullable StandInDriver driver;
    private boolean started;
    private int preemptedWorkers;
    private int nextItem;
    private long remaining;

    /** What all jobs of a replay share. {@code news} hears of a job that has something to tell the head. */
    record Stage(
            Scenario scenario,
            Timeline timeline,
            SimulatedHead head,
            ReplayMetrics metrics,
            Consumer<SimulatedJob> news) {}

    private record Run(long began, long millis) {}

    private static final class Worker {
        final WorkProcess process;
        final List<Run> runs = new ArrayList<>();
        boolean initialized;
        boolean leaving;
        boolean gone;

        @Nullable
        Deallocation order;

        Worker(WorkProcess process) {
            this.process = process;
        }
    }

    SimulatedJob(Stage stage, TracedJob traced, Work work) {
        this.stage = stage;
        this.traced = traced;
        id = work.id();
        pipelines = work.workload().pipelines();
        maxProcesses = work.spec().scheduling().processes().most();
        slot = 1.0 / stage.scenario().slotsFor(work.spec().scheduling().needs().each());
        remaining = traced.itemMillis().size();
    }

    /** Does what an agent and a driver would on hearing that a share is wanted, or no longer is. */
    void follow(WorkProcess process) {
        if (!process.live()) {
            return;
        }
        Deallocation order = process.deallocation();
        if (process.role() == Role.DRIVER) {
            if (order != null) {
                stage.head().stopped(process);
            } else if (driver == null) {
                driver = new StandInDriver(process.id(), traced.itemMillis().size());
                stage.head().started(process);
                stage.news().accept(this);
            }
            return;
        }
        Worker worker = workers.computeIfAbsent(process.id(), unknown -> launch(process));
        if (order != null && !order.equals(worker.order)) {
            drain(worker, order);
        }
    }

    private Worker launch(WorkProcess process) {
        Worker worker = new Worker(process);
        long initialization = stage.scenario().initialization().toMillis();
        if (!started) {
            started = true;
            stage.metrics().waited(stage.timeline().millis() - traced.submittedMillis());
        }
        stage.head().started(process);
        stage.timeline().after(initialization, () -> {
            if (!worker.gone) {
                worker.initialized = true;
                feed(worker);
                stage.news().accept(this);
            }
        });
        if (preemptedWorkers > 0) {
            preemptedWorkers--;
            stage.metrics().initializedAgain(initialization);
        }
        return worker;
    }

    private void feed(Worker worker) {
        while (worker.initialized
                && !worker.leaving
                && worker.runs.size() < pipelines
                && (!interrupted.isEmpty() || nextItem < traced.itemMillis().size())) {
            long millis = interrupted.isEmpty() ? traced.itemMillis().get(nextItem++) : interrupted.remove();
            Run run = new Run(stage.timeline().millis(), millis);
            worker.runs.add(run);
            stage.timeline().after(millis, () -> finish(worker, run));
        }
    }

    /** Most items change nothing that the scheduler looks at, and the head does not hear of those. */
    private void finish(Worker worker, Run run) {
        if (worker.gone) {
            return;
        }
        long usableBefore = usableProcesses();
        worker.runs.remove(run);
        remaining--;
        stage.metrics().itemDone(run.millis(), stage.timeline().millis());
        feed(worker);
        if (worker.runs.isEmpty() && worker.leaving) {
            end(worker);
        } else if (worker.runs.isEmpty() || usableProcesses() != usableBefore) {
            stage.news().accept(this);
        }
    }

    private void drain(Worker worker, Deallocation order) {
        if (!worker.leaving && order.cause() == Deallocation.Cause.Forced) {
            preemptedWorkers++;
            stage.metrics().preempted();
        }
        worker.leaving = true;
        worker.order = order;
        if (worker.runs.isEmpty()) {
            end(worker);
        } else if (!order.stop().equals(Deallocation.UNHURRIED)) {
            stage.timeline().after(order.stop().grace().toMillis(), () -> end(worker));
        }
    }

    private void end(Worker worker) {
        if (worker.gone) {
            return;
        }
        worker.gone = true;
        workers.remove(worker.process.id());
        for (Run run : worker.runs) {
            interrupted.add(run.millis());
            stage.metrics().itemLost(stage.timeline().millis() - run.began());
        }
        workers.values().forEach(this::feed);
        stage.head().stopped(worker.process);
        stage.news().accept(this);
    }

    void report() {
        StandInDriver reporter = driver;
        if (reporter == null) {
            return;
        }
        long now = stage.timeline().millis();
        List<DriverReport.Progress> progress = workers.values().stream()
                .map(worker -> reporter.progress(
                        worker.process.id().number(),
                        worker.initialized,
                        worker.runs.size(),
                        worker.runs.stream().mapToLong(run -> now - run.began()).sum(),
                        !worker.leaving))
                .toList();
        stage.head().take(reporter.nextReport(traced.itemMillis().size() - remaining, progress, false));
    }

    private long usableProcesses() {
        return Math.min(maxProcesses, (remaining + pipelines - 1) / pipelines);
    }

    ReplayMetrics.Load load() {
        long busy = workers.values().stream()
                .filter(worker -> !worker.initialized || !worker.runs.isEmpty())
                .count();
        long staying =
                workers.values().stream().filter(worker -> !worker.leaving).count();
        return new ReplayMetrics.Load(busy * slot, usableProcesses() * slot, usableProcesses() > staying);
    }

    Refusal neverFinished() {
        return Refusal.invalid(traced.origin() + ": the job would wait for ever: "
                + stage.head().work(id).status().waiting());
    }
}
