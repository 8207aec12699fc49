package pintail.resourcemanager.round;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.resourcemanager.view.Plan;

/**
 * Records who has preempted whom since the load last changed, to prevent cycles. Guarantees, order and fair shares can
 * each favour a different one of three jobs, so work may not preempt what has displaced it, directly or through others.
 */
public final class PreemptionHistory {
    private final Map<WorkId, Set<WorkId>> displacers = new HashMap<>();
    private final Map<WorkId, Set<WorkId>> superiors = new HashMap<>();

    private Set<ShareId> lastEvicted = Set.of();

    /** A framework that gives a share up by itself wants something else than when it was preempted. */
    public void vacated(ShareId share) {
        if (!lastEvicted.contains(share) && displacers.remove(share.work()) != null) {
            superiors.clear();
        }
    }

    public void note(Plan plan) {
        lastEvicted = plan.evictions().stream().map(Plan.Eviction::share).collect(toSet());
        for (Plan.Eviction eviction : plan.evictions()) {
            WorkId requester = eviction.displacedBy();
            if (requester != null
                    && displacers
                            .computeIfAbsent(eviction.share().work(), victim -> new HashSet<>())
                            .add(requester)) {
                superiors.clear();
            }
        }
    }

    boolean hasDisplaced(WorkId one, WorkId other) {
        return displacers.containsKey(other)
                && superiors.computeIfAbsent(other, this::allAbove).contains(one);
    }

    private Set<WorkId> allAbove(WorkId work) {
        Set<WorkId> above = new HashSet<>();
        Deque<WorkId> unvisited = new ArrayDeque<>(List.of(work));
        while (!unvisited.isEmpty()) {
            displacers.getOrDefault(unvisited.remove(), Set.of()).stream()
                    .filter(above::add)
                    .forEach(unvisited::add);
        }
        return above;
    }
}
