package pintail.resourcemanager.pools;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.resourcemanager.pools.PoolViolation.Rule;

/** Checks a whole tree of pools, resource by resource. A bound that is not set is that of the nearest ancestor. */
public final class PoolRules {
    private static final int MAX_NAMED = 8;

    private final PoolTree tree;
    private final PoolValidationContext context;
    private final List<PoolViolation> breaches = new ArrayList<>();

    /** One pool's quota, guarantee or limit for one resource. */
    private record Bound(PoolPath pool, String what, long amount) {}

    private PoolRules(PoolTree tree, PoolValidationContext context) {
        this.tree = tree;
        this.context = context;
    }

    /**
     * What {@code after} gets wrong that {@code before} did not, or not as much, so that a cluster that has shrunk
     * blocks no harmless edit. Those that no larger cluster would mend come first, in the order of the rules.
     */
    public static List<PoolViolation> worsened(PoolTree before, PoolTree after, PoolValidationContext context) {
        Map<PoolViolation.Key, Long> borne = new HashMap<>();
        breaches(before, context).forEach(old -> borne.merge(old.key(), old.excess(), Math::max));
        return breaches(after, context).stream()
                .filter(violation -> violation.excess() > borne.getOrDefault(violation.key(), 0L))
                .sorted(Comparator.comparing(PoolViolation::ofClusterSize).thenComparing(PoolViolation::rule))
                .toList();
    }

    private static List<PoolViolation> breaches(PoolTree tree, PoolValidationContext context) {
        PoolRules rules = new PoolRules(tree, context);
        rules.checkSubtree(tree.get(PoolPath.ROOT));
        return rules.breaches;
    }

    /** Returns what the pool claims of its parent's guarantee. */
    private Map<String, Long> checkSubtree(Pool pool) {
        List<Pool> children = tree.children(pool.path());
        checkQuota(pool);
        checkUserLimits(pool);
        checkNames(children);
        if (pool.distribution() == Pool.Distribution.INELASTIC) {
            pool.quota().bounds().keySet().forEach(resource -> checkInelastic(pool, children, resource));
        }
        Map<String, List<Bound>> claims = new TreeMap<>();
        for (Pool child : children) {
            checkSubtree(child)
                    .forEach((resource, amount) -> claims.computeIfAbsent(resource, unseen -> new ArrayList<>())
                            .add(new Bound(child.path(), "guarantee", amount)));
        }
        return tree.expiredAt(pool.path(), context.now()) ? Map.of() : checkGuarantee(pool, claims);
    }

    private void checkQuota(Pool pool) {
        pool.quota().bounds().forEach((resource, amount) -> {
            Bound quota = new Bound(pool.path(), "quota", amount);
            above(pool, ancestor -> quota(ancestor, resource))
                    .ifPresent(room -> fit(Rule.QUOTA_IN_PARENT, resource, quota, room));
            guarantee(pool, resource).ifPresent(guarantee -> fit(Rule.GUARANTEE_IN_QUOTA, resource, guarantee, quota));
            long least = context.smallestJob().get(resource);
            if (pool.path().depth() == 1 && amount < least) {
                String detail = describe(quota, resource, least) + " is under the " + amount(resource, least, amount)
                        + " that they need";
                breaches.add(new PoolViolation(
                        Rule.ENVIRONMENT_SIZE, pool.path(), "quota", resource, least - amount, false, detail));
            }
        });
    }

    /** Where the pool has no guarantee of its own, its children's sum counts in its place. */
    private Map<String, Long> checkGuarantee(Pool pool, Map<String, List<Bound>> claims) {
        Map<String, Long> claimed = new TreeMap<>();
        claims.forEach((resource, parts) -> {
            claimed.put(resource, sum(parts));
            guarantee(pool, resource)
                    .or(() -> quota(pool, resource))
                    .ifPresent(room -> fitTogether(Rule.SIBLING_GUARANTEES, resource, parts, room));
        });
        pool.guarantee().bounds().forEach((resource, amount) -> {
            claimed.put(resource, amount);
            above(pool, ancestor -> guarantee(ancestor, resource))
                    .ifPresent(room ->
                            fit(Rule.GUARANTEE_IN_PARENT, resource, new Bound(pool.path(), "guarantee", amount), room));
        });
        return claimed;
    }

    private void checkInelastic(Pool pool, List<Pool> children, String resource) {
        Bound room = quota(pool, resource).orElseThrow();
        List<Bound> quotas = new ArrayList<>();
        for (Pool child : children) {
            Optional<Bound> quota = quota(child, resource);
            quota.ifPresent(quotas::add);
            if (quota.isEmpty()) {
                String detail =
                        child.path() + " needs a " + resource + " quota, as a part of " + describe(room, resource, -1);
                breaches.add(new PoolViolation(Rule.INELASTIC, child.path(), "quota", resource, 1, false, detail));
            }
        }
        fitTogether(Rule.INELASTIC, resource, quotas, room);
    }

    private void checkUserLimits(Pool pool) {
        pool.access()
                .userLimits()
                .forEach((user, limit) -> limit.bounds().keySet().forEach(resource -> {
                    Bound own = limit(pool, user, resource).orElseThrow();
                    quota(pool, resource).ifPresent(room -> fit(Rule.LIMIT_IN_QUOTA, resource, own, room));
                    above(pool, ancestor -> limit(ancestor, user, resource))
                            .or(() -> above(pool, ancestor -> limit(ancestor, "*", resource)))
                            .ifPresent(room -> fit(Rule.LIMIT_IN_ANCESTOR, resource, own, room));
                }));
    }

    private void checkNames(List<Pool> siblings) {
        Map<String, PoolPath> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Pool pool : siblings) {
            PoolPath twin = seen.put(pool.path().name(), pool.path());
            if (twin != null) {
                breaches.add(new PoolViolation(
                        Rule.UNIQUE_NAME, pool.path(), "name", "", 1, false, twin + " and " + pool.path()));
            }
        }
    }

    private Optional<Bound> quota(Pool pool, String resource) {
        return bound(pool, "quota", pool.quota(), resource).or(() -> clusterSize(pool, resource));
    }

    private Optional<Bound> guarantee(Pool pool, String resource) {
        return bound(pool, "guarantee", pool.guarantee(), resource).or(() -> clusterSize(pool, resource));
    }

    private static Optional<Bound> limit(Pool pool, String user, String resource) {
        return bound(pool, "limit for " + user, pool.access().userLimits().getOrDefault(user, Quota.NONE), resource);
    }

    private static Optional<Bound> bound(Pool pool, String what, Quota bounds, String resource) {
        return Optional.ofNullable(bounds.bounds().get(resource)).map(amount -> new Bound(pool.path(), what, amount));
    }

    private Optional<Bound> clusterSize(Pool pool, String resource) {
        return pool.path().equals(PoolPath.ROOT)
                ? Optional.of(new Bound(PoolPath.ROOT, "size", context.cluster().get(resource)))
                : Optional.empty();
    }

    private Optional<Bound> above(Pool pool, Function<Pool, Optional<Bound>> bound) {
        return pool.path()
                .parent()
                .map(tree::get)
                .flatMap(parent -> bound.apply(parent).or(() -> above(parent, bound)));
    }

    private void fit(Rule rule, String resource, Bound part, Bound room) {
        if (part.amount() > room.amount()) {
            String detail =
                    describe(part, resource, room.amount()) + " is over " + describe(room, resource, part.amount());
            breaches.add(new PoolViolation(
                    rule,
                    part.pool(),
                    part.what(),
                    resource,
                    part.amount() - room.amount(),
                    room.pool().equals(PoolPath.ROOT),
                    detail));
        }
    }

    private void fitTogether(Rule rule, String resource, List<Bound> parts, Bound room) {
        long sum = sum(parts);
        if (sum > room.amount()) {
            String terms = parts.stream()
                    .sorted(Comparator.comparingLong(Bound::amount).reversed())
                    .limit(MAX_NAMED)
                    .map(part -> part.pool() + " " + Resources.format(resource, part.amount()))
                    .collect(joining(" + ", "", parts.size() > MAX_NAMED ? " + ..." : ""));
            String detail = terms + " come to " + amount(resource, sum, room.amount()) + ", over "
                    + describe(room, resource, sum);
            breaches.add(new PoolViolation(
                    rule,
                    room.pool(),
                    "sum",
                    resource,
                    sum - room.amount(),
                    room.pool().equals(PoolPath.ROOT),
                    detail));
        }
    }

    /** Stops at the largest long, which imported amounts can reach. */
    private static long sum(List<Bound> parts) {
        return parts.stream()
                .mapToLong(Bound::amount)
                .reduce(0, (sum, next) -> sum + Math.min(next, Long.MAX_VALUE - sum));
    }

    private static String describe(Bound bound, String resource, long comparedWith) {
        String owner = bound.pool().equals(PoolPath.ROOT)
                ? "the whole cluster, root"
                : bound.pool().value();
        return "the " + bound.what() + " of " + owner + " (" + amount(resource, bound.amount(), comparedWith) + ")";
    }

    /** In bytes if rounding would hide the difference. */
    private static String amount(String resource, long amount, long comparedWith) {
        String rounded = Resources.format(resource, amount);
        return resource + "=" + (rounded.equals(Resources.format(resource, comparedWith)) ? amount + "B" : rounded);
    }
}
