package pintail.frameworks.mesos;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.RecordStore;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.units.Backoff;

/** Tracks Mesos tasks by their shares, and sends each status update until it is acknowledged. */
final class MesosTasks {
    /** For each framework, running or with an end that is not acknowledged. Each has at most two updates. */
    static final int MAX_TASKS = 5000;

    static final Duration FIRST_RESEND = Duration.ofSeconds(10);
    private static final Duration MAX_RESEND = Duration.ofMinutes(10);

    private final FrameworkContext context;
    private final PortAllocator ports;
    private final RecordStore<MesosTask> store;
    private final Function<WorkId, Optional<MesosFramework>> frameworks;
    private final Map<ShareId, String> liveByShare = new HashMap<>();
    private final Map<String, Resend> resends = new HashMap<>();

    private record Resend(Instant at, Duration pause) {}

    MesosTasks(FrameworkContext context, PortAllocator ports, Function<WorkId, Optional<MesosFramework>> frameworks) {
        this.context = context;
        this.ports = ports;
        this.frameworks = frameworks;
        this.store = context.store("mesos-task", MesosTask.class);
    }

    /** Catches up with what happened to the stored tasks while no head ran. */
    void recover() {
        for (MesosTask task : List.copyOf(store.all().values())) {
            if (task.state().terminal()) {
                save(task);
            } else {
                add(task);
                context.map()
                        .find(task.share())
                        .ifPresentOrElse(this::changed, () -> end(task, TaskStatus.Detail.lost("its share is gone")));
            }
        }
    }

    private static String nameOf(WorkId work, TaskId task) {
        return work + "/" + task.value();
    }

    private static String nameOf(MesosTask task) {
        return nameOf(task.share().work(), task.id());
    }

    private Collection<MesosTask> of(WorkId work) {
        // '0' is the character after '/'.
        return store.all().subMap(work + "/", work + "0").values();
    }

    private Optional<MesosTask> find(MesosFramework framework, TaskId id) {
        return store.find(nameOf(framework.work, id));
    }

    boolean knows(MesosFramework framework, TaskId id) {
        return find(framework, id).isPresent();
    }

    int remainingCapacity(MesosFramework framework) {
        return MAX_TASKS - of(framework.work).size();
    }

    void add(MesosTask task) {
        store.put(nameOf(task), task);
        liveByShare.put(task.share(), nameOf(task));
        ports.hold(task.node(), task.ports());
    }

    void changed(WorkProcess share) {
        MesosTask task = Optional.ofNullable(liveByShare.get(share.id()))
                .flatMap(store::find)
                .orElse(null);
        if (task == null) {
            return;
        }
        ShareStatus.End end = share.observed().end();
        if (task.state() == TaskStatus.State.TASK_STAGING
                && share.observed().pid() != null
                && (end == null || end.cause() != ShareStatus.Cause.LAUNCH_FAILED)) {
            task = task.after(TaskStatus.Detail.RUNNING, context.now());
            save(task);
        }
        if (!share.live()) {
            end(task, TaskStatus.Detail.of(share));
        }
    }

    private void end(MesosTask task, TaskStatus.Detail detail) {
        liveByShare.remove(task.share());
        ports.release(task.node(), task.ports());
        frameworks.apply(task.share().work()).ifPresent(framework -> framework.demand.wake());
        save(task.after(detail, context.now()));
    }

    /** Sends its next update, unless that is under way. A task outlives its framework only to hold its ports. */
    private void save(MesosTask task) {
        if (task.state().terminal()
                && (task.next().isEmpty()
                        || frameworks.apply(task.share().work()).isEmpty())) {
            store.remove(nameOf(task));
            resends.remove(nameOf(task));
        } else {
            store.put(nameOf(task), task);
            if (!resends.containsKey(nameOf(task))) {
                send(task, FIRST_RESEND);
            }
        }
    }

    private void send(MesosTask task, Duration pause) {
        resends.remove(nameOf(task));
        frameworks
                .apply(task.share().work())
                .filter(MesosFramework::connected)
                .ifPresent(framework -> task.next().ifPresent(update -> {
                    framework.send(new MesosEvent.Update(update));
                    resends.put(nameOf(task), new Resend(context.now().plus(pause), pause));
                }));
    }

    void resendAll(MesosFramework framework) {
        of(framework.work).forEach(task -> send(task, FIRST_RESEND));
    }

    void resendDue() {
        Instant now = context.now();
        Map<String, Duration> due = new TreeMap<>();
        resends.forEach((name, resend) -> {
            if (!now.isBefore(resend.at)) {
                due.put(name, Backoff.after(1, resend.pause, MAX_RESEND));
            }
        });
        due.forEach((name, pause) -> store.find(name).ifPresent(task -> send(task, pause)));
    }

    /** One that is repeated or stale changes nothing. */
    void acknowledge(MesosFramework framework, TaskId id, String uuid) {
        find(framework, id)
                .filter(task ->
                        task.next().filter(update -> uuid.equals(update.uuid())).isPresent())
                .ifPresent(task -> {
                    resends.remove(nameOf(task));
                    save(task.acknowledged());
                });
    }

    void kill(MesosFramework framework, TaskId id) {
        find(framework, id)
                .ifPresentOrElse(
                        task -> context.release(task.share(), "killed by its framework"),
                        () -> reconcile(framework, List.of(id)));
    }

    /** No ids stands for all that are known. */
    void reconcile(MesosFramework framework, List<TaskId> ids) {
        for (TaskId id :
                ids.isEmpty() ? of(framework.work).stream().map(MesosTask::id).toList() : ids) {
            Optional<MesosTask> task = find(framework, id);
            framework.send(
                    id,
                    task.map(MesosTask::node).orElse(null),
                    TaskStatus.Detail.ofMaster(
                            task.map(MesosTask::reportedState).orElse(TaskStatus.State.TASK_LOST),
                            TaskStatus.Reason.REASON_RECONCILIATION,
                            task.isPresent() ? "" : "the task is unknown"));
        }
    }

    /** Nobody will acknowledge the updates of a framework that has been removed. */
    void forgetEnded(WorkId framework) {
        List.copyOf(of(framework)).forEach(this::save);
    }
}
