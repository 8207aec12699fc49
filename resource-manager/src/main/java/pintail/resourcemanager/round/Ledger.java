package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Placement;
import pintail.resourcemanager.view.Share;

/** Who sits where in one round. Every change can be undone, so that the round can try a move before it makes it. */
final class Ledger {
    private final Rooms rooms;
    private final List<Runnable> undo = new ArrayList<>();
    private final List<Plan.Eviction> evictions = new ArrayList<>();

    Ledger(Rooms rooms) {
        this.rooms = rooms;
    }

    Seat seat(Share share, @Nullable Contender owner) {
        Seat seat = new Seat(share, owner, rooms.of(share.user(), share.placement()));
        enter(seat, 1);
        if (owner != null && seat.isWorker()) {
            owner.seats.add(seat);
        }
        if (share.leaving()) {
            setLeaving(seat, true);
        }
        return seat;
    }

    /** Returns whether the share could start now, and not only once others have left. */
    boolean take(Contender owner, Placement placement) {
        Seat seat = new Seat(owner, placement, rooms.of(owner.demand.user(), placement));
        boolean free = seat.rooms.stream().allMatch(room -> room.fitsNow(placement.resources()));
        change(() -> enter(seat, 1), () -> enter(seat, -1));
        return free;
    }

    void release(Seat seat, Plan.Cause cause, String detail) {
        evict(seat, new Plan.Eviction(requireNonNull(seat.share).id(), cause, detail, null));
    }

    void preempt(Seat seat, String how, Demand asker) {
        evict(
                seat,
                new Plan.Eviction(
                        requireNonNull(seat.share).id(),
                        Plan.Cause.PREEMPTED,
                        how + " for " + asker.title(),
                        seat.spare() || seat.work.equals(asker.work()) ? null : asker.work()));
    }

    private void evict(Seat seat, Plan.Eviction eviction) {
        change(() -> setLeaving(seat, true), () -> setLeaving(seat, false));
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

    private static void enter(Seat seat, int times) {
        for (Room room : seat.rooms) {
            room.used.add(seat.resources(), times);
            if (times > 0) {
                room.seats.add(seat);
            } else {
                room.seats.remove(room.seats.size() - 1);
            }
        }
        stay(seat, times);
    }

    private static void setLeaving(Seat seat, boolean leaving) {
        seat.leaving = leaving;
        stay(seat, leaving ? -1 : 1);
    }

    /** Fair shares count only what is staying. */
    private static void stay(Seat seat, int times) {
        seat.rooms.forEach(room -> room.staying.add(seat.resources(), times));
        if (seat.owner != null && seat.isFairShare()) {
            seat.owner.held += times;
            seat.owner.parties.forEach(party -> party.holds.add(seat.resources(), times));
        }
    }
}
