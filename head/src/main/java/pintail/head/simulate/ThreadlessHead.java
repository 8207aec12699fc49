package pintail.head.simulate;

import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import pintail.orchestrator.admission.WorkFactory;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.scheduling.Planner;
import pintail.orchestrator.supervisor.Demands;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.protocol.state.Settings;

/**
 * The head's real supervisors, work factory and planner, with no threads, store or broker around them. A simulator
 * extends it with an OR map, and decides when each of them runs.
 */
public abstract class ThreadlessHead {
    public final Supervisors supervisors;
    public final WorkFactory factory;
    protected final Planner planner;

    protected ThreadlessHead(Settings settings, InstantSource clock, Supplier<UUID> uuids) {
        supervisors = Supervisors.create(settings, clock);
        factory = new WorkFactory(clock, uuids, supervisors.accounting());
        planner = new Planner(new Demands(supervisors.hosts()), settings, clock);
    }

    /** The planner's next plan, as a change to the OR map. Empty if it has nothing to propose. */
    protected Optional<Consumer<OrMap>> nextPlan() {
        return planner.propose().map(plan -> map -> supervisors.plans().apply(map, plan));
    }
}
