package pintail.frameworks.mesos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.Desk;
import pintail.frameworks.Tenant;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.Refusal;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.units.PortRanges;
import pintail.protocol.work.FrameworkType;
import pintail.resourcemanager.view.SchedulerNode;

/** Hosts Mesos frameworks: takes their calls, the changes of their shares and the passing of time to where they belong. */
public final class MesosTenant implements Tenant {
    /** Mesos' own words, which clients look for before they give an id up. */
    static final String REMOVED = "Framework has been removed";

    private final Settings settings;
    private final Set<NodeName> nodesUp = new HashSet<>();
    private @Nullable Loaded loaded;
    private volatile boolean anyFramework;
    private volatile boolean stopping;

    private record Loaded(Roll roll, Offers offers, Tasks tasks, Answers answers, Asks asks) {
        void post(Framework changed) {
            asks.post(List.of(changed), roll.all());
        }
    }

    public MesosTenant(Settings settings) {
        this.settings = settings;
    }

    @Override
    public FrameworkType type() {
        return FrameworkType.MESOS;
    }

    /** Streams end too, since what was sent on them may no longer hold. */
    @Override
    public void restore(Desk desk) {
        if (loaded != null) {
            loaded.roll.all().stream()
                    .flatMap(framework -> Stream.ofNullable(framework.stream))
                    .forEach(EventStream::end);
        }
        PortBook ports = new PortBook(desk.map(), PortRanges.parse(settings.text(Setting.MESOS_PORTS)));
        Offers offers = new Offers(desk, ports, settings.duration(Setting.MESOS_OFFER_TIMEOUT));
        Roll roll = new Roll(desk, offers);
        Tasks tasks = new Tasks(desk, ports, roll::find);
        tasks.recover();
        Probes probes = new Probes(desk, offers, settings.duration(Setting.PREEMPTION_GRACE));
        loaded = new Loaded(roll, offers, tasks, new Answers(desk, offers, tasks), new Asks(desk, probes));
        anyFramework = !roll.all().isEmpty();
    }

    void subscribe(Desk desk, Work draft, Subscription subscription, EventStream stream) {
        Loaded parts = requireNonNull(loaded);
        watchNodes(desk, parts.roll);
        parts.post(parts.roll.enrol(draft, subscription, stream));
        anyFramework = true;
    }

    void subscribeAgain(Desk desk, FrameworkId id, Subscription subscription, EventStream stream) {
        Loaded parts = requireNonNull(loaded);
        parts.roll
                .find(id)
                .ifPresentOrElse(
                        framework -> {
                            parts.roll.failOver(framework, subscription, stream);
                            parts.tasks.resendAll(framework);
                            parts.post(framework);
                        },
                        () -> desk.afterCommit(() -> stream.send(new Event.Farewell(REMOVED))));
    }

    void take(FrameworkId id, String streamId, Call call) {
        Loaded parts = requireNonNull(loaded);
        Framework framework = parts.roll
                .find(id)
                .orElseThrow(() -> Refusal.invalid("framework " + id.value() + " is unknown, or has been removed"));
        if (framework.stream == null) {
            throw Refusal.forbidden("framework " + id.value() + " is not subscribed");
        }
        if (!framework.stream.id().equals(streamId)) {
            throw Refusal.invalid(MesosMaster.STREAM_ID + " is not that of the framework's present subscription");
        }
        if (call instanceof Call.Answer answer) {
            parts.answers.take(framework, answer);
        } else if (call instanceof Call.Acknowledge acknowledge) {
            parts.tasks.acknowledge(framework, acknowledge.task(), acknowledge.uuid());
        } else if (call instanceof Call.Kill kill) {
            parts.tasks.kill(framework, kill.task());
        } else if (call instanceof Call.Reconcile reconcile) {
            parts.tasks.reconcile(framework, reconcile.tasks());
        } else if (call instanceof Call.Suppress suppress) {
            requireOwn(suppress.roles(), framework);
            parts.roll.suppress(framework, true);
        } else if (call instanceof Call.Revive revive) {
            requireOwn(revive.roles(), framework);
            parts.roll.suppress(framework, false);
            framework.filters.lift();
            framework.hunger.revived();
        } else if (call instanceof Call.Teardown) {
            parts.roll.tearDown(framework);
        }
        parts.post(framework);
    }

    private static void requireOwn(List<String> roles, Framework framework) {
        if (!roles.stream().allMatch(framework.profile.role()::equals)) {
            throw Refusal.invalid("the framework's only role is " + framework.profile.role());
        }
    }

    @Override
    public void changed(Desk desk, Work work, List<WorkProcess> shares) {
        Loaded parts = requireNonNull(loaded);
        shares.forEach(parts.tasks::changed);
        parts.roll.find(work.id()).ifPresent(framework -> {
            WorkOutcome outcome = work.status().outcome();
            if (outcome == null) {
                parts.offers.changed(framework, shares);
            } else {
                parts.roll.remove(framework, outcome);
                parts.tasks.forgetEnded(work.id());
                anyFramework = !parts.roll.all().isEmpty();
            }
            parts.post(framework);
        });
    }

    @Override
    public boolean wantsTicks() {
        return anyFramework;
    }

    @Override
    public void tick(Desk desk) {
        Loaded parts = requireNonNull(loaded);
        if (stopping) {
            return;
        }
        parts.roll.checkAttendance();
        parts.roll.all().forEach(parts.offers::timeOutOld);
        parts.tasks.resendDue();
        watchNodes(desk, parts.roll);
        parts.asks.post(parts.roll.all(), parts.roll.all());
    }

    private void watchNodes(Desk desk, Roll roll) {
        Set<NodeName> up = desk.map().nodes().values().stream()
                .filter(SchedulerNode::up)
                .map(SchedulerNode::name)
                .collect(toSet());
        nodesUp.stream()
                .filter(node -> !up.contains(node))
                .forEach(lost -> roll.all().forEach(framework -> framework.tell(new Event.Failure(lost))));
        nodesUp.clear();
        nodesUp.addAll(up);
    }

    /** Streams that break from now on are the head's doing, and start no failover timeout. For any thread. */
    void stop() {
        stopping = true;
    }
}
