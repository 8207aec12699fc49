package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static pintail.resourcemanager.round.Contender.CLASS_LEVEL;
import static pintail.resourcemanager.round.Contender.JOB_LEVEL;
import static pintail.resourcemanager.round.Contender.USER_LEVEL;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.view.Share;

/**
 * Who goes before whom. A process has a price to each party that holds it: the party's weighted dominant share halfway
 * through taking it, and nothing for a party's first. The cheapest process is placed first, and may displace only dearer
 * ones. So each preemption leaves the shares more even.
 */
final class Fairness {
    private static final double SAME = 1e-9;

    private final Rooms rooms;
    private final Eligibility eligibility;
    private final Precedents precedents;
    private final Instant now;

    Fairness(Rooms rooms, Eligibility eligibility, Precedents precedents, Instant now) {
        this.precedents = precedents;
        this.rooms = rooms;
        this.eligibility = eligibility;
        this.now = now;
    }

    Bid bid(Contender contender, @Nullable Resources driver, boolean promised) {
        List<PoolPath> entitledIn = new ArrayList<>();
        for (Pool pool : rooms.guarantors(contender.pool())) {
            Resources total = contender.nextLump().plus(requireNonNullElse(driver, Resources.NONE));
            if (guarantees(pool, total, total)) {
                entitledIn.add(pool.path());
            }
        }
        List<Double> prices = List.of(
                priceOfNext(contender, CLASS_LEVEL),
                priceOfNext(contender, USER_LEVEL),
                priceOfNext(contender, JOB_LEVEL));
        return new Bid(contender, contender.nextProcesses(), driver, contender.needy(), prices, entitledIn, promised);
    }

    double priceOfNext(Contender contender, int level) {
        Party party = contender.parties.get(level);
        double before = party.holds.shareOf(rooms.capacity(), Resources.NONE, 0);
        if (before == 0 || (level == JOB_LEVEL && contender.needy())) {
            return 0;
        }
        // What is never taken back cannot be fought over, so its size need not count against it.
        double after = contender.preemptable()
                ? party.holds.shareOf(rooms.capacity(), contender.demand.needs().each(), contender.nextProcesses())
                : before;
        return (before + after) / 2 / party.weight;
    }

    private double priceOfLast(Contender owner, int level, Resources share) {
        Party party = owner.parties.get(level);
        double without = party.holds.shareOf(rooms.capacity(), share, -1);
        if (without == 0
                || (level == JOB_LEVEL && owner.held <= owner.demand.appetite().least())) {
            return 0;
        }
        return (without + party.holds.shareOf(rooms.capacity(), Resources.NONE, 0)) / 2 / party.weight;
    }

    /** Whether the seat may be disturbed for this bid at all, even just to be moved. */
    boolean mayDisturb(Bid bid, Seat seat) {
        Contender owner = seat.owner;
        if (bid.demand().descendsFrom(seat.work)) {
            return false;
        }
        if (owner != null && yieldsOutright(seat, bid)) {
            return !seat.leaving;
        }
        return owner != null
                && !bid.promised()
                && seat.placement.preemptable()
                && !seat.leaving
                && !owner.served
                && !owner.equals(bid.contender())
                && owner.band() >= bid.contender().band()
                && (bid.isEntitledAgainst(seat)
                        || !precedents.hasDisplaced(
                                owner.work(), bid.contender().work()))
                && !anyInBranch(
                        seat.placement.pool(),
                        bid.contender().pool(),
                        pool -> guarantees(pool, seat.resources(), Resources.NONE));
    }

    /** A spare offer yields to all, and a framework's containers to its own master, without which they are useless. A process that is retiring anyway yields to its user's other work. */
    private static boolean yieldsOutright(Seat seat, Bid bid) {
        return seat.spare()
                || (seat.retiring()
                        && !bid.promised()
                        && bid.mustWaitFor(seat)
                        && !seat.work.equals(bid.demand().work()))
                || (bid.contender().asksFirmly()
                        && seat.work.equals(bid.contender().work())
                        && seat.placement.preemptable());
    }

    /** {@link #mayPreempt} for many seats, while the ledger stands still. A run of like seats is judged once. */
    Predicate<Seat> preemptableBy(Bid bid) {
        return new Predicate<>() {
            private @Nullable Seat last;
            private boolean verdict;

            @Override
            public boolean test(Seat seat) {
                if (last == null || !seat.isLike(last)) {
                    last = seat;
                    verdict = mayPreempt(bid, seat);
                }
                return verdict;
            }
        };
    }

    boolean mayPreempt(Bid bid, Seat seat) {
        if (!mayDisturb(bid, seat)) {
            return false;
        }
        Contender asker = bid.contender();
        Contender owner = requireNonNull(seat.owner);
        PoolPath theirs = seat.placement.pool();
        if (yieldsOutright(seat, bid) || bid.isEntitledAgainst(seat)) {
            return true;
        }
        // Between two pools that have guarantees, those are the agreed split.
        if (anyInBranch(asker.pool(), theirs, this::hasGuarantee)
                && anyInBranch(theirs, asker.pool(), this::hasGuarantee)) {
            return false;
        }
        if (owner.band() > asker.band()) {
            return true;
        }
        int level = 0;
        while (asker.parties.get(level).equals(owner.parties.get(level))) {
            level++;
        }
        int precedence = Long.compare(asker.parties.get(level).precedence, owner.parties.get(level).precedence);
        if (precedence != 0) {
            return precedence < 0;
        }
        double price = priceOfLast(owner, level, seat.resources());
        return price == 0
                ? bid.prices().get(level) == 0
                        && !asker.asksForOffer()
                        && asker.work().compareTo(owner.work()) < 0
                : price > bid.prices().get(level) + SAME;
    }

    /** The first to go first: spare offers, guests in another nodepool, then the worst band, the richest, and the least invested. */
    Comparator<Seat> victimsFirst() {
        Comparator<Contender> richest = Comparator.comparingInt((Contender owner) -> -owner.band());
        for (int level = 0; level < Contender.LEVELS; level++) {
            int at = level;
            richest = richest.thenComparing(
                    owner -> owner.parties.get(at),
                    Comparator.comparingLong((Party party) -> -party.precedence)
                            .thenComparingDouble(
                                    party -> -party.holds.shareOf(rooms.capacity(), Resources.NONE, 0) / party.weight));
        }
        // Of two jobs that would be left with nothing, the older could only take the younger's place.
        richest = richest.thenComparingLong(owner ->
                owner.held <= owner.demand.appetite().least() ? -owner.work().value() : Long.MIN_VALUE);
        return Comparator.comparing((Seat seat) -> !seat.spare())
                .thenComparing(this::isResident)
                .thenComparing(seat -> requireNonNull(seat.owner), richest)
                .thenComparing(Seat::activity, Share.Activity.LEAST_INVESTED)
                .thenComparing(Seat.OLDEST_FIRST);
    }

    private boolean isResident(Seat seat) {
        return rooms.nodes
                .offerOf(seat.placement.node())
                .filter(offer -> eligibility.isResident(requireNonNull(seat.owner).schedulingClass, offer.machine()))
                .isPresent();
    }

    /** Of the pools with a guarantee that are above {@code own} and not also above {@code other}. */
    private boolean anyInBranch(PoolPath own, PoolPath other, Predicate<Pool> condition) {
        for (Pool pool : rooms.guarantors(own)) {
            if (!pool.path().contains(other) && condition.test(pool)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasGuarantee(Pool pool) {
        return !pool.guarantee().isEmpty()
                && rooms.lineage(pool.path()).stream()
                        .noneMatch(above -> above.access().expiredAt(now));
    }

    /** Whether the pool's guarantee covers the resources of {@code share}, with {@code extra} added to its use. */
    private boolean guarantees(Pool pool, Resources share, Resources extra) {
        if (!hasGuarantee(pool)) {
            return false;
        }
        Set<String> covered = pool.guarantee().bounded(share).amounts().keySet();
        Tally use = rooms.of(pool).staying;
        return !covered.isEmpty()
                && covered.stream()
                        .allMatch(resource -> use.get(resource) + extra.get(resource)
                                <= requireNonNull(pool.guarantee().bounds().get(resource)));
    }
}
