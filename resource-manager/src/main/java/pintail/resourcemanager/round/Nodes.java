package pintail.resourcemanager.round;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.api.Wait;
import pintail.protocol.work.Constraint;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Machine;

/** The nodes' rooms and offers, and which of them suit each kind of work. */
final class Nodes {
    private static final int MOST_SHORTLISTS = 256;

    private final Site site;
    private final Eligibility eligibility;
    private final Map<NodeName, Room> rooms = new HashMap<>();
    private final Map<NodeName, Offer> offers = new HashMap<>();

    /** Those whose own agents run only their work. */
    private final Set<UserName> owners = new HashSet<>();

    private final Map<Kind, Shortlist> shortlists = new LinkedHashMap<>(16, 0.75f, true);
    private final List<Offer> byName = new ArrayList<>();

    /** Null from when a node comes or goes until the next search. */
    private @Nullable NodeTree tree;

    private Resources inService = Resources.NONE;

    /** All of a work that {@link Eligibility} looks at. */
    private record Kind(
            Role role,
            @Nullable UserName owner,
            String schedulingClass,
            List<Constraint> constraints,
            long exactSize) {}

    Nodes(Site site, Eligibility eligibility) {
        this.site = site;
        this.eligibility = eligibility;
    }

    /** A node that has been forgotten may still have shares. */
    Room roomOf(NodeName node) {
        return rooms.computeIfAbsent(node, name -> new Room(Wait.Kind.RESOURCES, name.value(), true, resource -> 0));
    }

    Optional<Offer> offerOf(NodeName node) {
        return Optional.ofNullable(offers.get(node));
    }

    void set(NodeName name, @Nullable Machine machine) {
        Offer old = offers.remove(name);
        if (old != null && old.machine().inService()) {
            inService = inService.minus(old.capacity());
        }
        if (old == null || machine == null) {
            tree = null;
        }
        if (machine == null) {
            return;
        }
        Resources size = machine.capacity();
        Room room = roomOf(name);
        room.resize(resource -> site.resources().bounds().containsKey(resource) ? Room.UNBOUNDED : size.get(resource));
        Offer offer = new Offer(machine, size, room);
        offers.put(name, offer);
        inService = machine.inService() ? inService.plus(size) : inService;
        UserName owner = machine.inventory().onlyUser();
        if (owner != null && owners.add(owner)) {
            shortlists.clear();
        }
        if (tree != null) {
            byName.set(room.slot, offer);
            tree.changed(room.slot);
            shortlists.values().forEach(shortlist -> shortlist.judge(room.slot));
        }
    }

    void changed(Room room) {
        if (tree != null && room.slot >= 0) {
            tree.changed(room.slot);
        }
    }

    Resources inService() {
        return inService;
    }

    List<Offer> all() {
        var unused = tree();
        return byName;
    }

    NodeTree tree() {
        if (tree == null) {
            byName.forEach(offer -> offer.room().slot = -1);
            byName.clear();
            byName.addAll(offers.values());
            byName.sort(Comparator.comparing(Offer::node));
            for (int slot = 0; slot < byName.size(); slot++) {
                byName.get(slot).room().slot = slot;
            }
            shortlists.clear();
            tree = new NodeTree(byName);
        }
        return tree;
    }

    Shortlist shortlistOf(Contender asker, Role role) {
        List<Offer> all = all();
        Demand demand = asker.demand;
        SchedulingClass schedulingClass = asker.schedulingClass;
        Kind kind = new Kind(
                role,
                owners.contains(demand.user()) ? demand.user() : null,
                schedulingClass.name(),
                demand.needs().constraints(),
                schedulingClass.exactSize() ? demand.needs().each().memory() : 0);
        if (shortlists.size() > MOST_SHORTLISTS) {
            shortlists.remove(shortlists.keySet().iterator().next());
        }
        return shortlists.computeIfAbsent(
                kind, key -> new Shortlist(all, offer -> tierOf(offer.machine(), demand, schedulingClass, role)));
    }

    /** Suspect nodes come last. Before that, a worker prefers its own nodepool, and a driver its workers' nodes. */
    private int tierOf(Machine node, Demand demand, SchedulingClass schedulingClass, Role role) {
        boolean suitsWorkers = eligibility.objection(demand, schedulingClass, node) == null;
        boolean eligible = role == Role.DRIVER ? eligibility.objectionToDriver(demand, node) == null : suitsWorkers;
        if (!eligible || !node.inService()) {
            return Shortlist.RULED_OUT;
        }
        boolean preferred = role == Role.DRIVER ? suitsWorkers : eligibility.isResident(schedulingClass, node);
        return (node.suspect() ? 2 : 0) + (preferred ? 0 : 1);
    }
}
