package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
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
        Map<Contender, Iterator<Offer>> unseen = new HashMap<>();
        List<Contender> takers = new ArrayList<>();
        List<Contender> decliners = new ArrayList<>();
        for (Contender contender : band) {
            if (contender.turnToSpare()) {
                contender.seats.stream()
                        .filter(seat -> seat.spare() && !seat.leaving)
                        .forEach(seat -> contender.parties.forEach(party -> party.holds.add(seat.resources(), 1)));
                unseen.put(contender, placer.offersTo(contender, Role.WORKER).iterator());
                (contender.ask().declined() == null ? takers : decliners).add(contender);
            }
        }
        Predicate<Contender> turn = contender -> {
            Optional<Plan.Grant> grant = grants.size() < most
                    ? offerOne(contender, requireNonNull(unseen.get(contender)))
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

    private Optional<Plan.Grant> offerOne(Contender contender, Iterator<Offer> nodes) {
        Ask ask = contender.ask();
        while (nodes.hasNext()) {
            Offer node = nodes.next();
            Placement whole = new Placement(
                    Role.WORKER, node.node(), site.onNode(node.capacity()), contender.pool(), contender.preemptable());
            List<Room> charged = rooms.of(contender.demand.user(), whole);
            Resources free = freeIn(charged, whole.resources());
            // A task that was launched on a node that is kept for other work would delay that work.
            if (ask.needs().each().fitsIn(free) && node.room().hold == null) {
                Placement placement = new Placement(Role.WORKER, node.node(), free, whole.pool(), whole.preemptable());
                ledger.take(contender, placement);
                contender.servedOnce();
                return Optional.of(new Plan.Grant(contender.work(), List.of(placement), ask.key()));
            }
        }
        return Optional.empty();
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
