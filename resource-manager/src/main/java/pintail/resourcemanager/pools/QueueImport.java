package pintail.resourcemanager.pools;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.UserName;
import pintail.protocol.api.PoolImport;
import pintail.protocol.api.PoolView;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Turns YuniKorn's queues into pools. Queues keep their paths, but a legacy tree moves to the environment layout. */
public final class QueueImport {
    /** Cloudera's services, whose queues in a legacy tree become base pools. */
    private static final Set<String> LEGACY_SERVICES = Set.of("cde", "cml", "cdw");

    private final PoolTree before;
    private final PoolValidationContext context;
    private final PoolImport request;
    private final List<String> warnings = new ArrayList<>();
    private final QueuesFile file;
    private final SortedMap<String, Pool> pools = new TreeMap<>();
    private final Map<PoolPath, YuniKornQueue> origins = new HashMap<>();

    public record Result(PoolTree tree, PoolImport.Report report) {}

    private QueueImport(PoolTree before, PoolValidationContext context, PoolImport request) {
        this.before = before;
        this.context = context;
        this.request = request;
        this.file = QueuesFile.read(requireNonNullElse(request.text(), ""), request.partition(), warnings);
    }

    public static Result of(PoolTree before, PoolValidationContext context, PoolImport request) {
        QueueImport plan = new QueueImport(before, context, request);
        plan.placeAll();
        return plan.checked();
    }

    private void placeAll() {
        YuniKornQueue root = file.root();
        QueueTraits traits = new QueueTraits(QueueAccess.above(root), null).descend(root, warnings);
        warnOfLimits(root, "the root is fixed");
        YuniKornQueue legacy = root.child("default").orElse(null);
        if (legacy == null && request.environment() != null) {
            move(root, traits);
            return;
        }
        if (legacy == null) {
            requireMappedQueuesIn(List.of());
        }
        for (YuniKornQueue queue : root.children()) {
            if (legacy != null && queue.path().equals(legacy.path())) {
                move(legacy, traits.descend(legacy, warnings));
                warnOfLimits(legacy, "an environment with no bounds takes its place");
                if (!legacy.max().isEmpty() || !legacy.guaranteed().isEmpty()) {
                    warnings.add(legacy.source()
                            .get("resources")
                            .locate("the resources of " + legacy.path()
                                    + " itself are left out: an environment with no bounds takes its place"));
                }
            } else {
                place(queue, queue.path(), traits);
                if (queue.children().isEmpty()) {
                    // An environment takes no work itself.
                    ensure(queue.path().child(service()));
                }
            }
        }
    }

    private String service() {
        return requireNonNullElse(request.service(), PoolPath.DEFAULT.name());
    }

    private void move(YuniKornQueue top, QueueTraits traits) {
        PoolPath environment = request.environment() == null
                ? PoolPath.DEFAULT.parent().orElseThrow()
                : PoolPath.ROOT.child(request.environment());
        requireMappedQueuesIn(top.children());
        ensure(environment);
        if (top.children().isEmpty()) {
            ensure(environment.child(service()));
        }
        for (YuniKornQueue queue : top.children()) {
            String name = queue.path().name();
            String mapped = mapping().get(name);
            PoolPath base =
                    environment.child(mapped != null ? mapped : isService(environment, name) ? name : service());
            ensure(base);
            place(queue, base.name().equals(name) ? base : beneath(base, queue), traits);
        }
        restrictNewBasePools(environment, traits.granted());
    }

    /**
     * A base pool that only the layout called for takes work too, so it gets the access of the queue that it stands
     * for.
     */
    private void restrictNewBasePools(PoolPath environment, QueueAccess granted) {
        PoolTree made = new PoolTree(pools);
        for (Pool base : made.children(environment)) {
            if (!origins.containsKey(base.path()) && before.find(base.path()).isEmpty()) {
                List<Pool> children = made.children(base.path());
                // With children it stays open on the way down, so that a later import can add others.
                List<UserName> users = children.isEmpty() ? granted.usersOf(children, List.of()) : List.of();
                Pool.Access access = new Pool.Access(
                        users, granted.submittersAmong(users, children), new TreeMap<>(), context.now(), null);
                pools.put(
                        base.path().value(),
                        new Pool(
                                base.path(),
                                base.quota(),
                                base.guarantee(),
                                base.distribution(),
                                access,
                                base.preferences(),
                                base.tags()));
            }
        }
    }

    /** A queue that has moved may be too deep for a pool. */
    private static PoolPath beneath(PoolPath parent, YuniKornQueue queue) {
        return queue.source().get("name").as(name -> parent.child(queue.path().name()));
    }

    private Map<String, String> mapping() {
        return requireNonNullElse(request.services(), Map.of());
    }

    private void requireMappedQueuesIn(List<YuniKornQueue> moving) {
        for (String name : mapping().keySet()) {
            if (moving.stream().noneMatch(queue -> queue.path().name().equals(name))) {
                throw Refusal.invalid("a service is given for '" + Texts.oneLine(name) + "', but no such queue moves");
            }
        }
    }

    private boolean isService(PoolPath environment, String name) {
        return LEGACY_SERVICES.contains(name)
                || before.find(environment.child(name)).isPresent();
    }

    private void warnOfLimits(YuniKornQueue queue, String why) {
        queue.limits()
                .limits()
                .forEach((holder, limit) -> warnings.add(limit.source()
                        .locate("the limit for " + holder + " on " + queue.path() + " is left out: " + why)));
    }

    private Pool ensure(PoolPath path) {
        PoolEditor.requireRoomFor(pools.size());
        return pools.computeIfAbsent(
                path.value(), key -> before.find(path).orElseGet(() -> Pool.open(path, context.now())));
    }

    /** A pool that exists keeps what the file cannot express: its policy, validity and tags. */
    private Pool place(YuniKornQueue queue, PoolPath path, QueueTraits inherited) {
        YuniKornQueue rival = origins.put(path, queue);
        if (rival != null) {
            throw queue.source().refusal(queue.path() + " and " + rival.path() + " would both become " + path);
        }
        Pool old = ensure(path);
        QueueTraits traits = inherited.descend(queue, warnings);
        SortedMap<String, Quota> limits = queue.limits().userLimits(warnings);
        List<Pool> children = queue.children().stream()
                .map(child -> place(child, beneath(path, child), traits))
                .toList();
        List<UserName> users = traits.granted().usersOf(children, old.access().users());
        if (users.equals(List.of(PoolView.NO_USER)) && children.isEmpty()) {
            warnings.add(queue.source().locate(path + " is closed, since no access list names a user for it"));
        } else if (traits.granted().everyone() && !users.isEmpty()) {
            warnings.add(
                    queue.source().locate(path + " keeps its list of users: `ducc pool set --users '*'` opens it"));
        }
        Pool pool = new Pool(
                path,
                queue.max(),
                queue.guaranteed(),
                old.distribution(),
                new Pool.Access(
                        users,
                        path.depth() < 2 ? null : traits.granted().submittersAmong(users, children),
                        limits,
                        old.access().created(),
                        old.access().validity()),
                new Pool.Preferences(
                        traits.order() == null ? old.preferences().order() : traits.order(),
                        file.placement() == null ? old.preferences().placement() : file.placement()),
                old.tags());
        pools.put(path.value(), pool);
        return pool;
    }

    private Result checked() {
        SortedMap<String, Pool> all = new TreeMap<>(before.pools());
        all.putAll(pools);
        PoolEditor.requireRoomFor(all.size());
        PoolTree after = new PoolTree(all);
        Map<String, PoolViolation> largestShortfalls = new TreeMap<>();
        for (PoolViolation violation : PoolRules.worsened(before, after, context)) {
            if (!violation.ofClusterSize()) {
                YuniKornQueue origin = origins.get(violation.pool());
                throw origin == null
                        ? Refusal.invalid(violation.message())
                        : origin.source().refusal(violation.message());
            }
            largestShortfalls.merge(
                    violation.resource(),
                    violation,
                    BinaryOperator.maxBy(Comparator.comparingLong(PoolViolation::excess)));
        }
        largestShortfalls
                .values()
                .forEach(violation -> warnings.add("the cluster is too small for now: " + violation.detail()));
        warnOfUnknownResources();
        List<PoolImport.Entry> entries =
                pools.values().stream().map(this::entry).toList();
        return new Result(after, new PoolImport.Report(request.dryRun(), entries, warnings));
    }

    private void warnOfUnknownResources() {
        Set<String> known = context.resourceNames();
        pools.values().stream()
                .flatMap(pool -> Stream.concat(
                        Stream.of(pool.quota(), pool.guarantee()), pool.access().userLimits().values().stream()))
                .flatMap(bounds -> bounds.bounds().keySet().stream())
                .filter(resource -> !known.contains(resource))
                .distinct()
                .forEach(resource -> warnings.add(
                        "this cluster has no resource called " + resource + ", so its bounds have no effect yet"));
    }

    private PoolImport.Entry entry(Pool pool) {
        YuniKornQueue origin = origins.get(pool.path());
        return new PoolImport.Entry(
                pool.path(),
                origin == null ? null : origin.path().value(),
                before.find(pool.path()).isEmpty(),
                pool.quota(),
                pool.guarantee());
    }
}
