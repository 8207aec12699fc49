package pintail.frameworks.mesos;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import pintail.frameworks.FrameworkContext;
import pintail.orchestrator.map.MapIndex;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.ProcessNeeds;
import pintail.resourcemanager.view.SchedulerNode;

/** Tells the scheduler what each framework wants: whatever is spare, and at most one claim, which may preempt. */
final class MesosAsks {
    static final String SPECULATIVE = "probe";

    /** That one framework holds at once. */
    private static final int MAX_OFFERS = 100;

    private final FrameworkContext context;
    private final SpeculativeOffers speculativeOffers;

    MesosAsks(FrameworkContext context, SpeculativeOffers speculativeOffers) {
        this.context = context;
        this.speculativeOffers = speculativeOffers;
    }

    /** For the frameworks that have {@code changed}, and those whose turn for a speculative offer ends or begins. */
    void post(Collection<MesosFramework> changed, Collection<MesosFramework> all) {
        Set<MesosFramework> affected = new LinkedHashSet<>(changed);
        changed.forEach(framework -> framework.filters.expire(context.now()));
        speculativeOffers.holder().ifPresent(affected::add);
        speculativeOffers.advance(all);
        speculativeOffers.holder().ifPresent(affected::add);
        Map<NodeName, Resources> unused = new HashMap<>();
        affected.stream()
                .filter(framework -> framework.id.workIn(context.map()).isPresent())
                .forEach(framework -> context.ask(
                        framework.work,
                        asksOf(
                                framework,
                                node -> unused.computeIfAbsent(node, name -> unusedOn(context.map(), name)))));
    }

    private List<Ask> asksOf(MesosFramework framework, Function<NodeName, Resources> unused) {
        if (!framework.wantsOffers()) {
            return List.of();
        }
        List<Ask> asks = new ArrayList<>();
        framework
                .demand
                .claim()
                .filter(size -> !framework.holdsOfferOf(size))
                .map(size -> claim("claim", size, framework))
                .or(() -> speculativeOffers.sizeFor(framework).map(size -> claim(SPECULATIVE, size, framework)))
                .ifPresent(asks::add);
        asks.add(new Ask(
                "spare",
                Ask.Kind.SPARE,
                MAX_OFFERS - framework.offers.size(),
                new ProcessNeeds(DemandEstimator.MIN_DEMAND, List.of()),
                framework.withOffers(framework.filters.againstSpare(context.now(), unused)),
                framework.demand.declined()));
        return asks;
    }

    private static Ask claim(String key, Resources size, MesosFramework framework) {
        return new Ask(key, Ask.Kind.CLAIM, 1, new ProcessNeeds(size, List.of()), framework.avoidedFor(size), null);
    }

    /** Free, or only on offer. */
    static Resources unusedOn(MapIndex map, NodeName node) {
        return map.liveOn(node).stream()
                .filter(share -> !share.offer())
                .map(share -> share.placement().resources())
                .reduce(map.find(node).map(SchedulerNode::capacity).orElse(Resources.NONE), Resources::minus);
    }
}
