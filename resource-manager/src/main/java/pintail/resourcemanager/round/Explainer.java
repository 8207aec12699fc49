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
import pintail.resourcemanager.feasibility.Eligibility;
import pintail.resourcemanager.view.Demand;

/** Says what was in a bid's way. */
final class Explainer {
    private static final int MAX_HOLDERS = 10;

    private final SchedulerState state;
    private final Eligibility eligibility;
    private final Placer placer;
    private final Instant now;
    private final boolean rehearsal;

    /** Those that ask the same of the nodes get the same answer. */
    record Question(NodeTiers tiers, Resources need, Demand.Start start, boolean held) {}

    Explainer(SchedulerState state, Placer placer, Instant now, boolean rehearsal) {
        this.rehearsal = rehearsal;
        this.state = state;
        this.eligibility = state.eligibility;
        this.placer = placer;
        this.now = now;
    }

    /** The ledger must still be as it was when the bid was blocked. Holders are listed only {@code inFull}. */
    Wait explain(PendingWork asker, Placer.Blocked blocked, boolean inFull) {
        Map<CapacityBucket, String> lacks = new LinkedHashMap<>();
        CapacityBucket budget = blocked.budget();
        if (budget == null
                && !inFull
                && state.buckets.nodes.all().size() > state.sampling.nodes()
                && !asker.whole.isFramework()
                && asker.demand.backoff().avoidances().isEmpty()) {
            Question question = new Question(
                    state.buckets.nodes.tiersOf(asker, blocked.role()),
                    blocked.need(),
                    asker.demand.appetite().start(),
                    !blocked.held().isEmpty());
            // A rehearsal's answer may name work that does not exist.
            return rehearsal
                    ? requireNonNullElseGet(state.verdicts.get(question), () -> ofNodes(asker, blocked, lacks))
                    : state.verdicts.computeIfAbsent(question, first -> ofNodes(asker, blocked, lacks));
        }
        Wait wait = budget == null ? ofNodes(asker, blocked, lacks) : ofBudget(budget, blocked.need(), lacks);
        String reason =
                wait.reason() + originInTheWay(asker, blocked.need(), lacks).orElse("");
        return new Wait(wait.kind(), false, reason, wait.ruledOut(), inFull ? holders(asker, lacks) : List.of());
    }

    /** The work that submitted the asker may be waiting for it, and then never frees what it does not lend. */
    private static Optional<String> originInTheWay(
            PendingWork asker, Resources need, Map<CapacityBucket, String> lacks) {
        if (asker.demand.origins().isEmpty()) {
            return Optional.empty();
        }
        Resources neverLent = need.minus(Resources.of(0, need.milliCpus()));
        for (Map.Entry<CapacityBucket, String> lack : lacks.entrySet()) {
            CapacityBucket bucket = lack.getKey();
            String resource = asker.takesWholeNodes() ? lack.getValue() : bucket.lastingShortage(neverLent);
            if (resource == null) {
                continue;
            }
            for (Allocation allocation : bucket.allocations.all()) {
                if (allocation.owner != null
                        && allocation.isWorker()
                        && asker.demand.descendsFrom(allocation.work)
                        && allocation.resources().get(resource) > 0) {
                    return Optional.of(adviceAbout(allocation.owner.demand, resource));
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

    private static Wait ofBudget(CapacityBucket budget, Resources need, Map<CapacityBucket, String> lacks) {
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

    private Wait ofNodes(PendingWork asker, Placer.Blocked blocked, Map<CapacityBucket, String> lacks) {
        SortedMap<String, Integer> ruledOut = new TreeMap<>();
        for (NodeCapacity capacity : state.buckets.nodes.all()) {
            ruledOut.merge(obstacleOn(capacity, asker, blocked, lacks), 1, Integer::sum);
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

    private String obstacleOn(
            NodeCapacity capacity, PendingWork asker, Placer.Blocked blocked, Map<CapacityBucket, String> lacks) {
        boolean driver = blocked.role() == Role.DRIVER;
        String objection = driver
                ? eligibility.objectionToDriver(asker.demand, capacity.machine())
                : eligibility.objection(asker.demand, asker.schedulingClass, capacity.machine());
        if (objection != null || !capacity.machine().inService()) {
            return objection != null
                    ? objection
                    : requireNonNull(capacity.machine().outOfService());
        }
        if (asker.shuns(capacity.node())) {
            return "ruled out by the framework";
        }
        String failure = asker.demand.backoff().avoidedAt(now).get(capacity.node());
        if (failure != null) {
            return "avoided for now, since " + failure;
        }
        CapacityBucket bucket = capacity.bucket();
        Resources need = driver ? blocked.need() : placer.needOn(asker, capacity);
        if (!bucket.fitsWhenEmpty(need)) {
            return "too little " + bucket.shortage(need, resource -> 0) + " in all";
        }
        String resource = bucket.lastingShortage(need);
        if (resource == null || blocked.held().contains(bucket)) {
            return keptFor(bucket);
        }
        lacks.put(bucket, resource);
        return "not enough free " + resource;
    }

    private static String keptFor(CapacityBucket bucket) {
        return "kept for "
                + (bucket.reservation == null
                        ? "other work"
                        : bucket.reservation.request().demand().title());
    }

    private static List<Wait.Holder> holders(PendingWork asker, Map<CapacityBucket, String> lacks) {
        SortedMap<WorkId, List<Allocation>> byWork = new TreeMap<>();
        lacks.forEach((bucket, resource) -> bucket.allocations.all().stream()
                .filter(allocation -> allocation.share != null
                        && allocation.resources().get(resource) > 0
                        && !allocation.work.equals(asker.work()))
                .forEach(allocation -> byWork.computeIfAbsent(allocation.work, work -> new ArrayList<>())
                        .add(allocation)));
        Resources each = asker.demand.needs().each();
        return byWork.values().stream()
                .sorted(Comparator.comparingDouble(
                        allocations -> -sum(allocations).dominantShareOf(each)))
                .limit(MAX_HOLDERS)
                .map(allocations -> new Wait.Holder(
                        allocations.get(0).work,
                        allocations.get(0).user,
                        allocations.size(),
                        sum(allocations).toString()))
                .toList();
    }

    private static Resources sum(List<Allocation> allocations) {
        return Resources.sum(allocations.stream().map(Allocation::resources));
    }
}
