package pintail.frameworks.mesos;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import pintail.frameworks.Desk;
import pintail.orchestrator.map.MapIndex;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.ProcessNeeds;
import pintail.resourcemanager.view.SchedulerNode;

/** Tells the scheduler what each framework wants: whatever is spare, and at most one claim, which may preempt. */
final class Asks {
    static final String PROBE = "probe";

    /** That one framework holds at once. */
    private static final int MOST_OFFERS = 100;

    private final Desk desk;
    private final Probes probes;

    Asks(Desk desk, Probes probes) {
        this.desk = desk;
        this.probes = probes;
    }

    /** For the frameworks that have {@code changed}, and those whose turn to probe ends or begins. */
    void post(Collection<Framework> changed, Collection<Framework> all) {
        Set<Framework> affected = new LinkedHashSet<>(changed);
        changed.forEach(framework -> framework.filters.expire(desk.now()));
        probes.holder().ifPresent(affected::add);
        probes.advance(all);
        probes.holder().ifPresent(affected::add);
        Map<NodeName, Resources> unused = new HashMap<>();
        affected.stream()
                .filter(framework -> framework.id.workIn(desk.map()).isPresent())
                .forEach(framework -> desk.ask(
                        framework.work,
                        asksOf(framework, node -> unused.computeIfAbsent(node, name -> unusedOn(desk.map(), name)))));
    }

    private List<Ask> asksOf(Framework framework, Function<NodeName, Resources> unused) {
        if (!framework.wantsOffers()) {
            return List.of();
        }
        List<Ask> asks = new ArrayList<>();
        framework
                .hunger
                .claim()
                .filter(size -> !framework.holdsOfferOf(size))
                .map(size -> claim("claim", size, framework))
                .or(() -> probes.sizeFor(framework).map(size -> claim(PROBE, size, framework)))
                .ifPresent(asks::add);
        asks.add(new Ask(
                "spare",
                Ask.Kind.SPARE,
                MOST_OFFERS - framework.offers.size(),
                new ProcessNeeds(Hunger.LEAST, List.of()),
                framework.withOffers(framework.filters.againstSpare(desk.now(), unused)),
                framework.hunger.declined()));
        return asks;
    }

    private static Ask claim(String key, Resources size, Framework framework) {
        return new Ask(key, Ask.Kind.CLAIM, 1, new ProcessNeeds(size, List.of()), framework.shunnedFor(size), null);
    }

    /** Free, or only on offer. */
    static Resources unusedOn(MapIndex map, NodeName node) {
        return map.liveOn(node).stream()
                .filter(share -> !share.offer())
                .map(share -> share.placement().resources())
                .reduce(map.find(node).map(SchedulerNode::capacity).orElse(Resources.NONE), Resources::minus);
    }
}
