package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;
import static pintail.resourcemanager.round.PendingWork.JOB_LEVEL;
import static pintail.resourcemanager.round.PendingWork.USER_LEVEL;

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
import pintail.resourcemanager.policy.SamplingLimits;
import pintail.resourcemanager.view.ProcessNeeds;

/**
 * Decides who is called to a round. Work that was blocked stands in a line with its like, behind its obstacle, and is
 * called again when that gives way or someone else wants the same room. Only the front of a line is called, and more of
 * it for as long as the last one called is served. Reviews call everyone in time, whatever has changed.
 */
final class BlockedWorkIndex {
    private static final int FIRST_DEPTH = 2;
    private static final int WIDENING = 4;
    private static final Comparator<Place> FRONT_FIRST = Comparator.comparingLong(Place::precedence)
            .thenComparingDouble(Place::price)
            .thenComparing(place -> place.work.work());

    private final SamplingLimits sampling;
    private final Set<PendingWork> awake = new LinkedHashSet<>();

    /** Those that were called longest ago come first, as they do among the lines. */
    private final Map<PendingWork, Place> parked = new LinkedHashMap<>();

    private final Set<Line> lines = new LinkedHashSet<>();
    private final Map<BlockingCondition, Map<Likeness, Line>> behind = new HashMap<>();
    private final Set<BlockingCondition> loosened = new LinkedHashSet<>();
    private final Set<Line> due = new LinkedHashSet<>();

    /** What blocks one of these blocks those that come after it. */
    private record Likeness(FairShareNode shareNode, PoolPath pool, ProcessNeeds needs, int processes) {
        Likeness(PendingWork one) {
            this(
                    one.parties.get(one.whole.isFramework() ? JOB_LEVEL : USER_LEVEL),
                    one.pool(),
                    one.whole.needs(),
                    one.nextProcesses());
        }
    }

    private record Place(PendingWork work, Line line, long precedence, double price) {}

    private static final class Line {
        final BlockingCondition condition;
        final Likeness likeness;
        final NavigableSet<Place> places = new TreeSet<>(FRONT_FIRST);

        Line(BlockingCondition condition, Likeness likeness) {
            this.condition = condition;
            this.likeness = likeness;
        }

        PendingWork front() {
            return places.first().work;
        }
    }

    BlockedWorkIndex(SamplingLimits sampling) {
        this.sampling = sampling;
    }

    void wake(PendingWork work) {
        remove(work);
        awake.add(work);
    }

    void remove(PendingWork work) {
        awake.remove(work);
        Place place = parked.remove(work);
        if (place != null && place.line.places.remove(place) && place.line.places.isEmpty()) {
            Line line = place.line;
            lines.remove(line);
            due.remove(line);
            behind.computeIfPresent(
                    line.condition, (condition, all) -> all.remove(line.likeness, line) && all.isEmpty() ? null : all);
        }
    }

    void park(PendingWork work, BlockingCondition condition, double price) {
        remove(work);
        Line line = behind.computeIfAbsent(condition, first -> new LinkedHashMap<>())
                .computeIfAbsent(new Likeness(work), likeness -> new Line(condition, likeness));
        Place place = new Place(work, line, work.parties.get(JOB_LEVEL).precedence, price);
        line.places.add(place);
        parked.put(work, place);
        if (condition != BlockingCondition.Common.ITSELF) {
            lines.add(line);
        }
    }

    /** Whether one more line behind it might not be called. */
    boolean isCrowded(BlockingCondition condition) {
        return behind.getOrDefault(condition, Map.of()).size() >= sampling.lines();
    }

    void loosen(BlockingCondition condition) {
        if (behind.containsKey(condition)) {
            loosened.add(condition);
        }
    }

    /** Returns whether anyone is parked. */
    boolean review() {
        boolean any = !parked.isEmpty();
        List<Line> longest = lines.stream().limit(sampling.waiting()).toList();
        longest.forEach(lines::remove);
        lines.addAll(longest);
        due.addAll(longest);
        parked.keySet().stream().limit(sampling.waiting()).toList().forEach(this::wake);
        return any;
    }

    /** Those who get turns in one round. It changes nothing until it is closed. */
    final class Call {
        private final Function<PendingWork, List<BlockingCondition>> wants;
        private final Function<PendingWork, PlacementRequest> requests;
        private final Set<PendingWork> called = new LinkedHashSet<>();
        private final Map<Line, List<PendingWork>> fronts = new LinkedHashMap<>();

        /** The lines behind each obstacle in the order of their turns, and how many of them have been called. */
        private final Map<BlockingCondition, List<Line>> ranks = new LinkedHashMap<>();

        private final Map<BlockingCondition, Integer> widths = new HashMap<>();

        /** {@code wants} gives the obstacles that a contender may compete for. */
        Call(
                Function<PendingWork, List<BlockingCondition>> wants,
                Function<PendingWork, PlacementRequest> requests,
                Optional<PendingWork> guest) {
            this.wants = wants;
            this.requests = requests;
            if (parked.size() <= sampling.waiting()) {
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

        List<PendingWork> called() {
            return called.stream()
                    .sorted(Comparator.comparing(PendingWork::work))
                    .toList();
        }

        /** Those at the front of what it wants come too, so that it takes no room that they would hold. */
        private void call(PendingWork work) {
            if (called.add(work)) {
                wants.apply(work).forEach(this::open);
            }
        }

        private void open(BlockingCondition condition) {
            Map<Likeness, Line> all = behind.get(condition);
            if (all != null && !ranks.containsKey(condition)) {
                ranks.put(
                        condition,
                        all.size() <= sampling.lines()
                                ? List.copyOf(all.values())
                                : all.values().stream()
                                        .map(line -> Map.entry(line, requests.apply(line.front())))
                                        .sorted(Map.Entry.comparingByValue(PlacementRequest.FIRST_TO_LAST))
                                        .map(Map.Entry::getKey)
                                        .toList());
                call(condition, sampling.lines());
            }
        }

        private void call(BlockingCondition condition, int width) {
            widths.put(condition, width);
            requireNonNull(ranks.get(condition)).stream().limit(width).forEach(line -> call(line, FIRST_DEPTH));
        }

        private void call(Line line, int depth) {
            if (fronts.getOrDefault(line, List.of()).size() < depth) {
                List<PendingWork> front =
                        line.places.stream().limit(depth).map(Place::work).toList();
                fronts.put(line, front);
                front.forEach(this::call);
            }
        }

        /** Calls those who lost a share, and more wherever there may have been room. Returns whether it did, and must be run again. */
        boolean widen(SchedulingRound round) {
            int before = called.size();
            round.victims().forEach(this::call);
            for (var front : List.copyOf(fronts.entrySet())) {
                if (round.hasServed(last(front.getValue()))) {
                    call(front.getKey(), WIDENING * front.getValue().size());
                }
            }
            for (BlockingCondition condition : List.copyOf(ranks.keySet())) {
                List<Line> ranked = requireNonNull(ranks.get(condition));
                int width = requireNonNull(widths.get(condition));
                if (width < ranked.size()) {
                    PendingWork hindmost = ranked.get(width - 1).front();
                    if (round.hasServed(hindmost)
                            || round.conditionOf(hindmost)
                                    .filter(met -> !met.equals(condition))
                                    .isPresent()) {
                        call(condition, WIDENING * width);
                    }
                }
            }
            return called.size() > before;
        }

        /** A line that the round did not get to the end of stays due. */
        void close(SchedulingRound round) {
            loosened.clear();
            due.clear();
            fronts.forEach((line, front) -> {
                if (!round.conditionOf(last(front)).equals(Optional.of(line.condition))) {
                    due.add(line);
                }
            });
        }

        private static PendingWork last(List<PendingWork> front) {
            return front.get(front.size() - 1);
        }
    }
}
