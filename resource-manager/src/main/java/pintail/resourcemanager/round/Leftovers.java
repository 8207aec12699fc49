package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.Placement;

/**
 * Offers frameworks what no work wants. Those that took their last offer go first, by fair share. Those that declined it
 * follow, the longest ago first, so that no number of them can keep another from its turn.
 */
final class Leftovers {
    private final Rooms rooms;
    private final Ledger ledger;
    private final Fairness fairness;
    private final Placer placer;
    private final Site site;

    Leftovers(Rooms rooms, Ledger ledger, Fairness fairness, Placer placer, Site site) {
        this.rooms = rooms;
        this.ledger = ledger;
        this.fairness = fairness;
        this.placer = placer;
        this.site = site;
    }

    List<Plan.Grant> offerTo(List<Contender> band, int most) {
        List<Plan.Grant> grants = new ArrayList<>();
        Map<Contender, Set<NodeName>> seen = new HashMap<>();
        List<Contender> takers = new ArrayList<>();
        List<Contender> decliners = new ArrayList<>();
        for (Contender contender : band) {
            if (contender.turnToSpare()) {
                contender.seats.stream()
                        .filter(seat -> seat.spare() && !seat.leaving)
                        .forEach(seat -> ledger.charge(contender, seat));

                (contender.ask().declined() == null ? takers : decliners).add(contender);
            }
        }
        Predicate<Contender> turn = contender -> {
            Optional<Plan.Grant> grant = grants.size() < most
                    ? offerOne(contender, seen.computeIfAbsent(contender, first -> new HashSet<>()))
                    : Optional.empty();
            grant.ifPresent(grants::add);
            return grant.isPresent() && contender.hasAsk();
        };
        new Turns(takers, fairness).giveAll(turn);
        decliners.sort(
                Comparator.comparing(contender -> requireNonNull(contender.ask().declined())));
        while (!decliners.isEmpty()) {
            decliners.removeIf(turn.negate());
        }
        return grants;
    }

    private Optional<Plan.Grant> offerOne(Contender contender, Set<NodeName> seen) {
        Ask ask = contender.ask();
        Resources least = ask.needs().each();
        List<Room> budgets =
                rooms.budgets(contender.demand.user(), contender.pool(), Role.WORKER, contender.preemptable());
        if (!least.fitsIn(freeIn(budgets, least))) {
            return Optional.empty();
        }
        Function<Offer, Resources> free =
                node -> freeIn(budgets, freeIn(List.of(node.room()), site.onNode(node.capacity())));
        // A task that was launched on a node that is kept for other work would delay that work.
        return placer.choiceOf(contender, Role.WORKER)
                .best(
                        least,
                        true,
                        node -> node.room().hold == null
                                && !seen.contains(node.node())
                                && least.fitsIn(free.apply(node)))
                .map(node -> {
                    Placement placement = new Placement(
                            Role.WORKER, node.node(), free.apply(node), contender.pool(), contender.preemptable());
                    seen.add(node.node());
                    ledger.take(contender, placement);
                    contender.servedOnce();
                    return new Plan.Grant(contender.work(), List.of(placement), ask.key());
                });
    }

    private static Resources freeIn(List<Room> rooms, Resources capacity) {
        SortedMap<String, Long> free = new TreeMap<>(capacity.amounts());
        for (Room room : rooms) {
            Resources kept = room.hold == null ? Resources.NONE : room.hold.need();
            free.replaceAll((resource, amount) ->
                    Math.max(0, Math.min(amount, room.bound(resource) - room.used.get(resource) - kept.get(resource))));
        }
        return new Resources(free);
    }
}
