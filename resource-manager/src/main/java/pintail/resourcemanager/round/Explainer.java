package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.Resources;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.view.Demand;

/** Says what was in a bid's way. */
final class Explainer {
    private static final int MOST_HOLDERS = 10;

    private final Board board;
    private final Eligibility eligibility;
    private final Placer placer;
    private final Instant now;
    private final boolean rehearsal;

    /** Those that ask the same of the nodes get the same answer. */
    record Question(Shortlist shortlist, Resources need, Demand.Start start, boolean held) {}

    Explainer(Board board, Placer placer, Instant now, boolean rehearsal) {
        this.rehearsal = rehearsal;
        this.board = board;
        this.eligibility = board.eligibility;
        this.placer = placer;
        this.now = now;
    }

    /** The ledger must still be as it was when the bid was blocked. Holders are listed only {@code inFull}. */
    Wait explain(Contender asker, Placer.Blocked blocked, boolean inFull) {
        Map<Room, String> lacks = new LinkedHashMap<>();
        Room budget = blocked.budget();
        if (budget == null
                && !inFull
                && board.rooms.nodes.all().size() > board.effort.nodes()
                && !asker.whole.isFramework()
                && asker.demand.caution().avoidances().isEmpty()) {
            Question question = new Question(
                    board.rooms.nodes.shortlistOf(asker, blocked.role()),
                    blocked.need(),
                    asker.demand.appetite().start(),
                    !blocked.held().isEmpty());
            // A rehearsal's answer may name work that does not exist.
            return rehearsal
                    ? requireNonNullElseGet(board.verdicts.get(question), () -> ofNodes(asker, blocked, lacks))
                    : board.verdicts.computeIfAbsent(question, first -> ofNodes(asker, blocked, lacks));
        }
        Wait wait = budget == null ? ofNodes(asker, blocked, lacks) : ofBudget(budget, blocked.need(), lacks);
        String reason =
                wait.reason() + originInTheWay(asker, blocked.need(), lacks).orElse("");
        return new Wait(wait.kind(), false, reason, wait.ruledOut(), inFull ? holders(asker, lacks) : List.of());
    }

    /** The work that submitted the asker may be waiting for it, and then never frees what it does not lend. */
    private static Optional<String> originInTheWay(Contender asker, Resources need, Map<Room, String> lacks) {
        if (asker.demand.origins().isEmpty()) {
            return Optional.empty();
        }
        Resources neverLent = need.minus(Resources.of(0, need.milliCpus()));
        for (Map.Entry<Room, String> lack : lacks.entrySet()) {
            Room room = lack.getKey();
            String resource = asker.takesWholeNodes() ? lack.getValue() : room.lastingShortage(neverLent);
            if (resource == null) {
                continue;
            }
            for (Seat seat : room.seats.all()) {
                if (seat.owner != null
                        && seat.isWorker()
                        && asker.demand.descendsFrom(seat.work)
                        && seat.resources().get(resource) > 0) {
                    return Optional.of(adviceAbout(seat.owner.demand, resource));
                }
            }
        }
        return Optional.empty();
    }

    private static String adviceAbout(Demand origin, String resource) {
        return "; it was submitted from %s, which holds %s that it cannot lend: if that waits for it, %s"
                .formatted(
                        origin.title(),
                        resource,
                        origin.isJob()
                                ? "give the job fewer processes with `ducc modify " + origin.work() + " --processes N`"
                                : "submit that again with less");
    }

    private static Wait ofBudget(Room budget, Resources need, Map<Room, String> lacks) {
        String resource = budget.lastingShortage(need);
        if (resource == null) {
            return Wait.of(Wait.Kind.HELD, "what is left of " + budget.name + " is " + keptFor(budget));
        }
        lacks.put(budget, resource);
        return Wait.of(
                budget.kind,
                "%s is %s=%s, of which %s is in use, and it needs %s more"
                        .formatted(
                                budget.name,
                                resource,
                                Resources.format(resource, budget.bound(resource)),
                                Resources.format(resource, budget.staying.get(resource)),
                                Resources.format(resource, need.get(resource))));
    }

    private Wait ofNodes(Contender asker, Placer.Blocked blocked, Map<Room, String> lacks) {
        SortedMap<String, Integer> ruledOut = new TreeMap<>();
        for (Offer offer : board.rooms.nodes.all()) {
            ruledOut.merge(obstacleOn(offer, asker, blocked, lacks), 1, Integer::sum);
        }
        Wait.Kind kind = !blocked.held().isEmpty()
                ? Wait.Kind.HELD
                : lacks.isEmpty() ? Wait.Kind.PLACEMENT : Wait.Kind.RESOURCES;
        String reason = ruledOut.isEmpty()
                ? "the cluster has no nodes"
                : "no node has room for %s (%s): %s"
                        .formatted(
                                subjectOf(asker.demand, blocked.role()),
                                asker.takesWholeNodes() ? "a whole node" : blocked.need(),
                                Wait.summary(ruledOut));
        return new Wait(kind, false, reason, ruledOut, List.of());
    }

    private static String subjectOf(Demand demand, Role role) {
        if (role == Role.DRIVER) {
            return "its driver";
        }
        return demand.isJob() ? "a process" : demand.isFramework() ? "a share" : "it";
    }

    private String obstacleOn(Offer offer, Contender asker, Placer.Blocked blocked, Map<Room, String> lacks) {
        boolean driver = blocked.role() == Role.DRIVER;
        String objection = driver
                ? eligibility.objectionToDriver(asker.demand, offer.machine())
                : eligibility.objection(asker.demand, asker.schedulingClass, offer.machine());
        if (objection != null || !offer.machine().inService()) {
            return objection != null
                    ? objection
                    : requireNonNull(offer.machine().outOfService());
        }
        if (asker.shuns(offer.node())) {
            return "ruled out by the framework";
        }
        String failure = asker.demand.caution().avoidedAt(now).get(offer.node());
        if (failure != null) {
            return "avoided for now, since " + failure;
        }
        Room room = offer.room();
        Resources need = driver ? blocked.need() : placer.needOn(asker, offer);
        if (!room.fitsWhenEmpty(need)) {
            return "too little " + room.shortage(need, resource -> 0) + " in all";
        }
        String resource = room.lastingShortage(need);
        if (resource == null || blocked.held().contains(room)) {
            return keptFor(room);
        }
        lacks.put(room, resource);
        return "not enough free " + resource;
    }

    private static String keptFor(Room room) {
        return "kept for "
                + (room.hold == null ? "other work" : room.hold.bid().demand().title());
    }

    private static List<Wait.Holder> holders(Contender asker, Map<Room, String> lacks) {
        SortedMap<WorkId, List<Seat>> byWork = new TreeMap<>();
        lacks.forEach((room, resource) -> room.seats.all().stream()
                .filter(seat ->
                        seat.share != null && seat.resources().get(resource) > 0 && !seat.work.equals(asker.work()))
                .forEach(seat -> byWork.computeIfAbsent(seat.work, work -> new ArrayList<>())
                        .add(seat)));
        Resources each = asker.demand.needs().each();
        return byWork.values().stream()
                .sorted(Comparator.comparingDouble(seats -> -sum(seats).dominantShareOf(each)))
                .limit(MOST_HOLDERS)
                .map(seats -> new Wait.Holder(
                        seats.get(0).work,
                        seats.get(0).user,
                        seats.size(),
                        sum(seats).toString()))
                .toList();
    }

    private static Resources sum(List<Seat> seats) {
        return Resources.sum(seats.stream().map(Seat::resources));
    }
}
