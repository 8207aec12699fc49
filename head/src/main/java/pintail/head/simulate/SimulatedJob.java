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
    private final Context context;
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

    /** What all jobs of a replay share. {@code reportNeeded} is given each job that has something to tell the head. */
    record Context(
            Scenario scenario,
            Timeline timeline,
            SimulatedHead head,
            ReplayMetrics metrics,
            Consumer<SimulatedJob> reportNeeded) {}

    private record ItemRun(long began, long millis) {}

    private static final class Worker {
        final WorkProcess process;
        final List<ItemRun> runs = new ArrayList<>();
        boolean initialized;
        boolean leaving;
        boolean gone;

        @Nullable
        Deallocation order;

        Worker(WorkProcess process) {
            this.process = process;
        }
    }

    SimulatedJob(Context context, TracedJob traced, Work work) {
        this.context = context;
        this.traced = traced;
        id = work.id();
        pipelines = work.workload().pipelines();
        maxProcesses = work.spec().scheduling().processes().most();
        slot = 1.0
                / context.scenario().slotsFor(work.spec().scheduling().needs().each());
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
                context.head().stopped(process);
            } else if (driver == null) {
                driver = new StandInDriver(process.id(), traced.itemMillis().size());
                context.head().started(process);
                context.reportNeeded().accept(this);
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
        long initialization = context.scenario().initialization().toMillis();
        if (!started) {
            started = true;
            context.metrics().waited(context.timeline().millis() - traced.submittedMillis());
        }
        context.head().started(process);
        context.timeline().after(initialization, () -> {
            if (!worker.gone) {
                worker.initialized = true;
                feed(worker);
                context.reportNeeded().accept(this);
            }
        });
        if (preemptedWorkers > 0) {
            preemptedWorkers--;
            context.metrics().initializedAgain(initialization);
        }
        return worker;
    }

    private void feed(Worker worker) {
        while (worker.initialized
                && !worker.leaving
                && worker.runs.size() < pipelines
                && (!interrupted.isEmpty() || nextItem < traced.itemMillis().size())) {
            long millis = interrupted.isEmpty() ? traced.itemMillis().get(nextItem++) : interrupted.remove();
            ItemRun run = new ItemRun(context.timeline().millis(), millis);
            worker.runs.add(run);
            context.timeline().after(millis, () -> finish(worker, run));
        }
    }

    /** Most items change nothing that the scheduler looks at, and the head does not hear of those. */
    private void finish(Worker worker, ItemRun run) {
        if (worker.gone) {
            return;
        }
        long usableBefore = usableProcesses();
        worker.runs.remove(run);
        remaining--;
        context.metrics().itemDone(run.millis(), context.timeline().millis());
        feed(worker);
        if (worker.runs.isEmpty() && worker.leaving) {
            end(worker);
        } else if (worker.runs.isEmpty() || usableProcesses() != usableBefore) {
            context.reportNeeded().accept(this);
        }
    }

    private void drain(Worker worker, Deallocation order) {
        if (!worker.leaving && order.cause() == Deallocation.Cause.Forced) {
            preemptedWorkers++;
            context.metrics().preempted();
        }
        worker.leaving = true;
        worker.order = order;
        if (worker.runs.isEmpty()) {
            end(worker);
        } else if (!order.stop().equals(Deallocation.UNHURRIED)) {
            context.timeline().after(order.stop().grace().toMillis(), () -> end(worker));
        }
    }

    private void end(Worker worker) {
        if (worker.gone) {
            return;
        }
        worker.gone = true;
        workers.remove(worker.process.id());
        for (ItemRun run : worker.runs) {
            interrupted.add(run.millis());
            context.metrics().itemLost(context.timeline().millis() - run.began());
        }
        workers.values().forEach(this::feed);
        context.head().stopped(worker.process);
        context.reportNeeded().accept(this);
    }

    void report() {
        StandInDriver reporter = driver;
        if (reporter == null) {
            return;
        }
        long now = context.timeline().millis();
        List<DriverReport.Progress> progress = workers.values().stream()
                .map(worker -> reporter.progress(
                        worker.process.id().number(),
                        worker.initialized,
                        worker.runs.size(),
                        worker.runs.stream().mapToLong(run -> now - run.began()).sum(),
                        !worker.leaving))
                .toList();
        context.head().take(reporter.nextReport(traced.itemMillis().size() - remaining, progress, false));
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
                + context.head().work(id).status().waiting());
    }
}
