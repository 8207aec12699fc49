package pintail.frameworks.flex;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.frameworks.Desk;
import pintail.frameworks.Shelf;
import pintail.frameworks.Tenant;
import pintail.orchestrator.WorkFactory;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Refusal;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.flex.FlexTaskId;
import pintail.protocol.flex.FlexView;
import pintail.protocol.service.ServiceId;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.work.FrameworkType;
import pintail.resourcemanager.view.Ask;

/** The elastic YARN on the writer's thread. Whatever happens, it compares all that is wanted with all that there is. */
public final class FlexTenant implements Tenant {
    private static final Logger LOG = LoggerFactory.getLogger(FlexTenant.class);
    private static final String ONLY = "yarn";

    /** After this, what the ResourceManager last said is no ground for anything. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(30);

    private final WorkFactory factory;
    private final Duration grace;
    private final BooleanSupplier blocked;
    private @Nullable Loaded loaded;
    private @Nullable Sighting sighting;
    private Instant sighted = Instant.EPOCH;
    private volatile @Nullable Outlook outlook;

    private record Loaded(
            Shelf<Installation> shelf, Fleet fleet, Overseer overseer, Elasticity elasticity, Timetable timetable) {}

    /** {@code blocked} says whether submissions are. */
    public FlexTenant(WorkFactory factory, Settings settings, BooleanSupplier blocked) {
        this.factory = factory;
        this.grace = settings.duration(Setting.PREEMPTION_GRACE);
        this.blocked = blocked;
    }

    @Override
    public FrameworkType type() {
        return FrameworkType.YARN;
    }

    @Override
    public void restore(Desk desk) {
        Fleet fleet = new Fleet(desk);
        loaded = new Loaded(
                desk.shelf(Installation.SHELF, Installation.class),
                fleet,
                new Overseer(desk, fleet),
                new Elasticity(desk, fleet, grace),
                new Timetable(desk));
        sighting = null;
        outlook = outlookOf(desk);
    }

    @Override
    public void changed(Desk desk, Work framework, List<WorkProcess> shares) {
        reconcile(desk);
    }

    @Override
    public boolean wantsTicks() {
        return outlook != null;
    }

    @Override
    public void tick(Desk desk) {
        if (installation().isPresent() && !desk.closing()) {
            parts().timetable.takeDue(desk.now()).forEach(this::follow);
            revive(desk, installation().orElseThrow());
        }
        reconcile(desk);
    }

    /** For any thread. */
    Optional<Outlook> outlook() {
        return Optional.ofNullable(outlook);
    }

    private Loaded parts() {
        return requireNonNull(loaded);
    }

    private Optional<Installation> installation() {
        return parts().shelf.find(ONLY);
    }

    List<FlexTaskId> install(Desk desk, Work draft, FlexConfig config, ServiceId service, int revision) {
        if (installation().isPresent()) {
            throw Refusal.conflict("YARN has just been started");
        }
        parts().shelf
                .put(
                        ONLY,
                        new Installation(
                                draft.user(),
                                config,
                                draft.spec(),
                                service,
                                revision,
                                desk.create(draft).id(),
                                true));
        List<FlexTaskId> tasks = new ArrayList<>();
        config.nmInstances()
                .forEach((profile, count) ->
                        tasks.addAll(parts().fleet.add(new FlexTask.Kind(profile, false, ""), count)));
        reconcile(desk);
        return tasks;
    }

    List<FlexTaskId> uninstall(Desk desk, Installation seen, WorkOutcome outcome) {
        Installation yarn = still(seen);
        List<FlexTaskId> tasks =
                parts().fleet.tasks().stream().map(FlexTask::id).toList();
        desk.map().find(yarn.work()).ifPresent(work -> desk.end(work.id(), outcome));
        parts().shelf.remove(ONLY);
        parts().fleet.clear();
        parts().overseer.clear();
        parts().timetable.clear();
        sighting = null;
        reconcile(desk);
        return tasks;
    }

    void trust(Desk desk, Installation seen) {
        parts().shelf.put(ONLY, still(seen).asTrusted());
        reconcile(desk);
    }

    /** Another's YARN may have taken its place since the caller's rights were checked. */
    private Installation still(Installation seen) {
        return installation()
                .filter(yarn -> yarn.service().equals(seen.service()))
                .orElseThrow(() -> Refusal.conflict("YARN has just been stopped"));
    }

    List<FlexTaskId> up(Desk desk, Installation seen, FlexTask.Kind kind, int count) {
        FlexConfig config = still(seen).config();
        Integer most = kind.helper() ? FlexConfigs.helper(config, kind.name()).maxInstances() : null;
        int present = parts().fleet.matching(kind, sighting).size();
        if (most != null && present + count > most) {
            throw Refusal.invalid("instances: " + kind.name() + " has " + present + ", and its maxInstances is " + most)
                    .about("instances");
        }
        List<FlexTaskId> added = parts().fleet.add(kind, count);
        reconcile(desk);
        return added;
    }

    List<FlexTaskId> down(Desk desk, Installation seen, FlexTask.Kind kind, int count) {
        still(seen);
        List<FlexTaskId> removed = parts().fleet.remove(kind, count, sighting);
        reconcile(desk);
        return removed;
    }

    FlexView.Schedule reschedule(Desk desk, Installation seen, Function<Timetable, Timetable.Entry> change) {
        still(seen);
        FlexView.Schedule changed = change.apply(parts().timetable).view();
        reconcile(desk);
        return changed;
    }

    /** Takes what the ResourceManager has just said, or null if it is silent. The answer may be carried out once it is durable. */
    List<Resize> observe(Desk desk, ServiceId service, @Nullable Sighting latest) {
        Installation yarn = installation()
                .filter(present -> present.service().equals(service))
                .orElse(null);
        if (yarn == null) {
            return List.of();
        }
        sighting = latest;
        sighted = desk.now();
        parts().overseer.review(latest);
        List<Resize> orders = new ArrayList<>(parts().elasticity.take(yarn.config(), latest));
        orders.addAll(latest == null ? List.of() : parts().overseer.burials(latest));
        reconcile(desk);
        return orders;
    }

    private void follow(Timetable.Entry schedule) {
        int more = schedule.instances()
                - parts().fleet.matching(schedule.kind(), sighting).size();
        try {
            if (more < 0) {
                parts().fleet.remove(schedule.kind(), -more, sighting);
            } else if (more > 0 && !blocked.getAsBoolean()) {
                parts().fleet.add(schedule.kind(), more);
            }
        } catch (Refusal refusal) {
            LOG.warn("Flex schedule {} was skipped: {}", schedule.id(), refusal.getMessage());
        }
    }

    /** Like a service's instance, the framework is replaced whoever has ended it. */
    private void revive(Desk desk, Installation yarn) {
        if (desk.map().find(yarn.work()).filter(work -> !work.completed()).isEmpty()) {
            try {
                parts().shelf
                        .put(
                                ONLY,
                                yarn.with(desk.create(factory.draft(yarn.user(), yarn.spec(), null))
                                        .id()));
            } catch (Refusal refusal) {
                LOG.debug("YARN's framework cannot be made yet: {}", refusal.getMessage());
            }
        }
    }

    private void reconcile(Desk desk) {
        if (sighted.plus(FRESH_FOR).isBefore(desk.now())) {
            sighting = null;
        }
        installation().ifPresent(yarn -> {
            parts().overseer.review(sighting);
            parts().elasticity.review(yarn);
            if (desk.map().find(yarn.work()).filter(Work::active).isPresent()) {
                useGrants(desk, yarn);
                ask(desk, yarn);
            }
        });
        Outlook latest = outlookOf(desk);
        desk.afterCommit(() -> outlook = latest);
    }

    private void useGrants(Desk desk, Installation yarn) {
        for (WorkProcess share : desk.map().processesOf(yarn.work())) {
            if (share.wanted() && share.vacant() && share.host().isEmpty()) {
                boolean used = sighting != null
                        && yarn.trusted()
                        && (requireNonNull(share.frameworkShare()).ask().startsWith(Growth.ASK_PREFIX)
                                ? parts().elasticity.extendWith(share, yarn.config())
                                : parts().fleet
                                        .launchIn(
                                                share,
                                                yarn.config(),
                                                sighting,
                                                parts().overseer.departedPorts()));
                if (!used) {
                    desk.release(share.id(), "it is no longer needed on this node");
                }
            }
        }
    }

    /** Nothing is asked for without a ResourceManager, which could otherwise find no room for itself. */
    private void ask(Desk desk, Installation yarn) {
        List<Ask> asks = new ArrayList<>();
        if (sighting != null && yarn.trusted()) {
            asks.addAll(parts().fleet.asks(yarn.config()));
            asks.addAll(parts().elasticity.asks(yarn.config(), sighting));
        }
        desk.ask(yarn.work(), asks);
        Map<FlexView.State, Long> counts = new EnumMap<>(FlexView.State.class);
        parts().fleet.tasks().forEach(task -> counts.merge(task.state(), 1L, Long::sum));
        desk.describe(
                yarn.work(),
                sighting == null ? "" : "http://" + sighting.endpoints().web() + "/",
                null,
                !yarn.trusted()
                        ? Installation.UNTRUSTED
                        : sighting == null
                                ? "it waits for the ResourceManager"
                                : counts.entrySet().stream()
                                        .map(count -> count.getValue() + " " + count.getKey())
                                        .collect(joining(", ")));
    }

    private @Nullable Outlook outlookOf(Desk desk) {
        return installation()
                .map(yarn -> Outlook.of(desk, yarn, sighting, parts().fleet, parts().timetable))
                .orElse(null);
    }
}
