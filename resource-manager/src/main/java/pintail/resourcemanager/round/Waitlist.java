package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;
import static pintail.resourcemanager.round.Contender.JOB_LEVEL;
import static pintail.resourcemanager.round.Contender.USER_LEVEL;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import pintail.protocol.PoolPath;
import pintail.resourcemanager.Effort;
import pintail.resourcemanager.view.Needs;

/**
 * Decides who is called to a round. Work that was blocked stands in a line with its like, behind its obstacle, and is
 * called again when that gives way or someone else wants the same room. Only the front of a line is called, and more of
 * it for as long as the last one called is served. Reviews call everyone in time, whatever has changed.
 */
final class Waitlist {
    private static final int FIRST_DEPTH = 2;
    private static final int WIDENING = 4;
    private static final Comparator<Place> FRONT_FIRST = Comparator.comparingLong(Place::precedence)
            .thenComparingDouble(Place::price)
            .thenComparing(place -> place.contender.work());

    private final Effort effort;
    private final Set<Contender> awake = new LinkedHashSet<>();

    /** Those that were called longest ago come first, as they do among the lines. */
    private final Map<Contender, Place> parked = new LinkedHashMap<>();

    private final Set<Line> lines = new LinkedHashSet<>();
    private final Map<Obstacle, Map<Likeness, Line>> behind = new HashMap<>();
    private final Set<Obstacle> loosened = new LinkedHashSet<>();
    private final Set<Line> due = new LinkedHashSet<>();

    /** What blocks one of these blocks those that come after it. */
    private record Likeness(Party party, PoolPath pool, Needs needs, int processes) {
        Likeness(Contender one) {
            this(
                    one.parties.get(one.whole.isFramework() ? JOB_LEVEL : USER_LEVEL),
                    one.pool(),
                    one.whole.needs(),
                    one.nextProcesses());
        }
    }

    private record Place(Contender contender, Line line, long precedence, double price) {}

    private static final class Line {
        final Obstacle obstacle;
        final Likeness likeness;
        final NavigableSet<Place> places = new TreeSet<>(FRONT_FIRST);

        Line(Obstacle obstacle, Likeness likeness) {
            this.obstacle = obstacle;
            this.likeness = likeness;
        }

        Contender front() {
            return places.first().contender;
        }
    }

    Waitlist(Effort effort) {
        this.effort = effort;
    }

    void wake(Contender contender) {
        remove(contender);
        awake.add(contender);
    }

    void remove(Contender contender) {
        awake.remove(contender);
        Place place = parked.remove(contender);
        if (place != null && place.line.places.remove(place) && place.line.places.isEmpty()) {
            Line line = place.line;
            lines.remove(line);
            due.remove(line);
            behind.computeIfPresent(
                    line.obstacle, (obstacle, all) -> all.remove(line.likeness, line) && all.isEmpty() ? null : all);
        }
    }

    void park(Contender contender, Obstacle obstacle, double price) {
        remove(contender);
        Line line = behind.computeIfAbsent(obstacle, first -> new LinkedHashMap<>())
                .computeIfAbsent(new Likeness(contender), likeness -> new Line(obstacle, likeness));
        Place place = new Place(contender, line, contender.parties.get(JOB_LEVEL).precedence, price);
        line.places.add(place);
        parked.put(contender, place);
        if (obstacle != Obstacle.Common.ITSELF) {
            lines.add(line);
        }
    }

    /** Whether one more line behind it might not be called. */
    boolean isCrowded(Obstacle obstacle) {
        return behind.getOrDefault(obstacle, Map.of()).size() >= effort.lines();
    }

    void loosen(Obstacle obstacle) {
        if (behind.containsKey(obstacle)) {
            loosened.add(obstacle);
        }
    }

    /** Returns whether anyone is parked. */
    boolean review() {
        boolean any = !parked.isEmpty();
        List<Line> longest = lines.stream().limit(effort.waiting()).toList();
        longest.forEach(lines::remove);
        lines.addAll(longest);
        due.addAll(longest);
        parked.keySet().stream().limit(effort.waiting()).toList().forEach(this::wake);
        return any;
    }

    /** Those who get turns in one round. It changes nothing until it is closed. */
    final class Call {
        private final Function<Contender, List<Obstacle>> wants;
        private final Function<Contender, Bid> bids;
        private final Set<Contender> called = new LinkedHashSet<>();
        private final Map<Line, List<Contender>> fronts = new LinkedHashMap<>();

        /** The lines behind each obstacle in the order of their turns, and how many of them have been called. */
        private final Map<Obstacle, List<Line>> ranks = new LinkedHashMap<>();

        private final Map<Obstacle, Integer> widths = new HashMap<>();

        /** {@code wants} gives the obstacles that a contender may compete for. */
        Call(Function<Contender, List<Obstacle>> wants, Function<Contender, Bid> bids, Optional<Contender> guest) {
            this.wants = wants;
            this.bids = bids;
            if (parked.size() <= effort.waiting()) {
                called.addAll(awake);
                called.addAll(parked.keySet());
                guest.ifPresent(called::add);
            } else {
                awake.forEach(this::call);
                guest.ifPresent(this::call);
                loosened.forEach(this::open);
                due.forEach(line -> call(line, 1));
            }
        }

        List<Contender> called() {
            return called.stream().sorted(Comparator.comparing(Contender::work)).toList();
        }

        /** Those at the front of what it wants come too, so that it takes no room that they would hold. */
        private void call(Contender contender) {
            if (called.add(contender)) {
                wants.apply(contender).forEach(this::open);
            }
        }

        private void open(Obstacle obstacle) {
            Map<Likeness, Line> all = behind.get(obstacle);
            if (all != null && !ranks.containsKey(obstacle)) {
                ranks.put(
                        obstacle,
                        all.size() <= effort.lines()
                                ? List.copyOf(all.values())
                                : all.values().stream()
                                        .map(line -> Map.entry(line, bids.apply(line.front())))
                                        .sorted(Map.Entry.comparingByValue(Bid.FIRST_TO_LAST))
                                        .map(Map.Entry::getKey)
                                        .toList());
                call(obstacle, effort.lines());
            }
        }

        private void call(Obstacle obstacle, int width) {
            widths.put(obstacle, width);
            requireNonNull(ranks.get(obstacle)).stream().limit(width).forEach(line -> call(line, FIRST_DEPTH));
        }

        private void call(Line line, int depth) {
            if (fronts.getOrDefault(line, List.of()).size() < depth) {
                List<Contender> front =
                        line.places.stream().limit(depth).map(Place::contender).toList();
                fronts.put(line, front);
                front.forEach(this::call);
            }
        }

        /** Calls those who lost a share, and more wherever there may have been room. Returns whether it did, and must be run again. */
        boolean widen(Round round) {
            int before = called.size();
            round.victims().forEach(this::call);
            for (var front : List.copyOf(fronts.entrySet())) {
                if (round.hasServed(last(front.getValue()))) {
                    call(front.getKey(), WIDENING * front.getValue().size());
                }
            }
            for (Obstacle obstacle : List.copyOf(ranks.keySet())) {
                List<Line> ranked = requireNonNull(ranks.get(obstacle));
                int width = requireNonNull(widths.get(obstacle));
                if (width < ranked.size()) {
                    Contender hindmost = ranked.get(width - 1).front();
                    if (round.hasServed(hindmost)
                            || round.obstacleOf(hindmost)
                                    .filter(met -> !met.equals(obstacle))
                                    .isPresent()) {
                        call(obstacle, WIDENING * width);
                    }
                }
            }
            return called.size() > before;
        }

        /** A line that the round did not get to the end of stays due. */
        void close(Round round) {
            loosened.clear();
            due.clear();
            fronts.forEach((line, front) -> {
                if (!round.obstacleOf(last(front)).equals(Optional.of(line.obstacle))) {
                    due.add(line);
                }
            });
        }

        private static Contender last(List<Contender> front) {
            return front.get(front.size() - 1);
        }
    }
}
