package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;
import static pintail.resourcemanager.round.Contender.USER_LEVEL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Placement;
import pintail.resourcemanager.view.Share;

/** Who sits where. Each of a round's changes can be undone, so that it can try a move before it makes it. */
final class Ledger {
    final DriverLimit drivers = new DriverLimit();

    /** The users that have shares which can be preempted. */
    final Bag<Party> yielders = new Bag<>();

    /** The seats that this round's bids wait for. */
    final Set<Seat> awaited = new LinkedHashSet<>();

    private final Map<UserName, Set<Seat>> retiring = new HashMap<>();
    private final Rooms rooms;
    private final List<Runnable> undo = new ArrayList<>();
    private final List<Plan.Eviction> evictions = new ArrayList<>();

    Ledger(Rooms rooms) {
        this.rooms = rooms;
    }

    Seat seat(Share share, @Nullable Contender owner) {
        Seat seat = new Seat(share, owner, rooms.of(share.user(), share.placement()));
        enter(seat, 1);
        rooms.allotments.count(share, 1);
        if (owner != null && seat.isWorker()) {
            owner.seats.add(seat);
        }
        if (owner != null && mayYield(seat)) {
            Party user = owner.parties.get(USER_LEVEL);
            if (user.yielding.isEmpty()) {
                yielders.add(user);
            }
            user.yielding.add(seat);
        }
        if (share.retiring()) {
            retiring.computeIfAbsent(seat.user, user -> new TreeSet<>(Seat.OLDEST_FIRST))
                    .add(seat);
        }
        if (share.leaving()) {
            setLeaving(seat, true);
        }
        return seat;
    }

    void unseat(Seat seat) {
        if (seat.leaving) {
            setLeaving(seat, false);
        }
        enter(seat, -1);
        rooms.allotments.count(requireNonNull(seat.share), -1);
        if (seat.retiring()) {
            retiring.computeIfPresent(seat.user, (user, all) -> all.remove(seat) && all.isEmpty() ? null : all);
        }
        Contender owner = seat.owner;
        if (owner != null) {
            owner.seats.remove(seat);
            owner.unchecked.remove(seat);
        }
        if (owner != null && mayYield(seat)) {
            Party user = owner.parties.get(USER_LEVEL);
            user.yielding.remove(seat);
            if (user.yielding.isEmpty()) {
                yielders.remove(user);
            }
        }
    }

    /** The user's retiring seats that no bid of this round waits for yet. */
    Stream<Seat> unclaimedOf(UserName user) {
        return retiring.getOrDefault(user, Set.of()).stream().filter(seat -> !seat.leaving);
    }

    private static boolean mayYield(Seat seat) {
        return seat.spare() || seat.placement.preemptable();
    }

    /** For a share that differs only in its activity. */
    void update(Seat seat, Share share) {
        countWorking(seat, seat.leaving ? 0 : -1);
        seat.share = share;
        countWorking(seat, seat.leaving ? 0 : 1);
    }

    /** Counts a spare offer in its owner's fair share, for the rest of the round. */
    void charge(Contender owner, Seat spare) {
        change(() -> charge(owner, spare, 1), () -> charge(owner, spare, -1));
    }

    /** Returns whether the share could start now, and not only once others have left. */
    boolean take(Contender owner, Placement placement) {
        Seat seat = new Seat(owner, placement, rooms.of(owner.demand.user(), placement));
        boolean free = seat.rooms.stream()
                .allMatch(room -> room.fitsNow(
                        seat.placement.loans().isEmpty()
                                ? seat.resources()
                                : seat.resources().minus(Loans.credit(seat, room, other -> true))));
        change(() -> enter(seat, 1), () -> enter(seat, -1));
        return free;
    }

    void release(Seat seat, Plan.Cause cause, String detail) {
        evict(seat, new Plan.Eviction(requireNonNull(seat.share).id(), cause, detail, null, false));
    }

    /** Has the seat leave when its items have ended. Until then it counts as staying. */
    void retire(Seat seat, Plan.Cause cause, String detail) {
        if (!seat.retiring()) {
            record(new Plan.Eviction(requireNonNull(seat.share).id(), cause, detail, null, true));
        }
    }

    /** A seat that the bid must wait for leaves only for this round: the next finds it staying, so that others get their turn at it. */
    void preempt(Seat seat, String how, Bid bid) {
        Demand asker = bid.demand();
        Plan.Eviction eviction = new Plan.Eviction(
                requireNonNull(seat.share).id(),
                Plan.Cause.PREEMPTED,
                how + " for " + asker.title(),
                seat.spare() || seat.work.equals(asker.work()) ? null : asker.work(),
                bid.mustWaitFor(seat));
        if (!eviction.patient()) {
            evict(seat, eviction);
            return;
        }
        change(() -> setAwaited(seat, true), () -> setAwaited(seat, false));
        if (!seat.retiring()) {
            record(eviction);
        }
    }

    /** Makes an awaited seat count as staying again. */
    void stopAwaiting(Seat seat) {
        change(() -> setAwaited(seat, false), () -> setAwaited(seat, true));
    }

    /** Notes that {@code need} was promised out of what the room's awaited seats hold. */
    void promiseAwaited(Room room, Resources need) {
        change(() -> room.lingering.add(need, -1), () -> room.lingering.add(need, 1));
    }

    private void setAwaited(Seat seat, boolean isAwaited) {
        int times = isAwaited ? 1 : -1;
        setLeaving(seat, isAwaited);
        requireNonNull(seat.owner).awaited += times;
        seat.rooms.forEach(room -> room.lingering.add(seat.resources(), times));
        if (isAwaited) {
            awaited.add(seat);
            seat.rooms.forEach(room -> room.awaited.add(seat));
        } else {
            awaited.remove(seat);
            seat.rooms.forEach(room -> room.awaited.remove(seat));
        }
    }

    private void evict(Seat seat, Plan.Eviction eviction) {
        change(() -> setLeaving(seat, true), () -> setLeaving(seat, false));
        record(eviction);
    }

    private void record(Plan.Eviction eviction) {
        change(() -> evictions.add(eviction), () -> evictions.remove(evictions.size() - 1));
    }

    private void change(Runnable action, Runnable reverse) {
        action.run();
        undo.add(reverse);
    }

    int mark() {
        return undo.size();
    }

    void rollBackTo(int mark) {
        while (undo.size() > mark) {
            undo.remove(undo.size() - 1).run();
        }
    }

    List<Plan.Eviction> evictions() {
        return List.copyOf(evictions);
    }

    private void enter(Seat seat, int times) {
        seat.node().borrowers += seat.placement.loans().isEmpty() ? 0 : times;
        for (Room room : seat.rooms) {
            if (Loans.involves(seat)) {
                room.used.add(Loans.credit(seat, room, other -> true), -times);
            }
            room.used.add(seat.resources(), times);
            room.immovables += seat.placement.preemptable() ? 0 : times;
            if (room.bounded && times > 0) {
                room.seats.add(seat);
            } else if (room.bounded) {
                room.seats.remove(seat);
            }
        }
        if (seat.owner != null && !seat.isWorker()) {
            drivers.count(seat.owner, times);
        }
        stay(seat, times);
    }

    private void setLeaving(Seat seat, boolean leaving) {
        seat.leaving = leaving;
        if (seat.owner != null && seat.isWorker()) {
            seat.owner.leaving += leaving ? 1 : -1;
        }
        stay(seat, leaving ? -1 : 1);
    }

    /** Fair shares count only what is staying. */
    private void stay(Seat seat, int times) {
        for (Room room : seat.rooms) {
            room.staying.add(seat.resources(), times);
            if (Loans.involves(seat)) {
                room.staying.add(Loans.credit(seat, room, other -> !other.leaving), -times);
            }
            rooms.nodes.changed(room);
        }
        countWorking(seat, times);
        if (seat.owner != null && seat.isFairShare()) {
            seat.owner.held += times;
            charge(seat.owner, seat, times);
        }
    }

    private static void charge(Contender owner, Seat seat, int times) {
        for (Party party : owner.parties) {
            party.holds.add(seat.resources(), times);
        }
    }

    private static void countWorking(Seat seat, int times) {
        if (seat.owner != null && seat.isWorker() && seat.activity().working()) {
            seat.owner.working += times;
        }
    }
}
