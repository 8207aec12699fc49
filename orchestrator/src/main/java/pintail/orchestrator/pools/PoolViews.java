package pintail.orchestrator.pools;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import pintail.orchestrator.map.MapIndex;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.api.PoolView;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.pools.PoolTree;
import pintail.resourcemanager.pools.PoolValidationContext;

/**
 * Builds the REST API's views of the pools at one moment. Their use is derived from the live shares, so an idle cluster
 * shows none.
 */
public final class PoolViews {
    private final PoolTree tree;
    private final PoolValidationContext context;
    private final Map<PoolPath, Resources> use = new HashMap<>();

    PoolViews(PoolTree tree, MapIndex map, PoolValidationContext context) {
        this.tree = tree;
        this.context = context;
        Map<PoolPath, Resources> direct = new HashMap<>();
        map.live()
                .filter(share -> !share.offer())
                .map(WorkProcess::placement)
                .forEach(share -> direct.merge(share.pool(), share.resources(), Resources::plus));
        direct.forEach(
                (path, held) -> tree.lineage(path).forEach(pool -> use.merge(pool.path(), held, Resources::plus)));
    }

    /** In the order of their paths. */
    public List<PoolView> after(String path, int most) {
        return tree.pools().tailMap(path).values().stream()
                .map(Pool::path)
                .filter(next -> !next.value().equals(path))
                .limit(most)
                .map(this::get)
                .toList();
    }

    public PoolView get(PoolPath path) {
        Pool pool = tree.get(path);
        boolean root = path.equals(PoolPath.ROOT);
        Quota cluster = new Quota(context.cluster().amounts());
        Pool.Access access = pool.access();
        Pool.Order order = Pool.Order.FAIR;
        Pool.Placement placement = Pool.Placement.SPREAD;
        for (Pool level : tree.lineage(path)) {
            order = requireNonNullElse(level.preferences().order(), order);
            placement = requireNonNullElse(level.preferences().placement(), placement);
        }
        return new PoolView(
                path,
                root ? cluster : pool.quota(),
                root ? cluster : pool.guarantee(),
                use.getOrDefault(path, Resources.NONE),
                word(pool.distribution()),
                new PoolView.Validity(
                        access.validity() == null ? null : access.created().plus(access.validity()),
                        tree.expiredAt(path, context.now())),
                new PoolView.Access(access.users(), access.submitters(), access.userLimits()),
                pool.tags(),
                word(order),
                word(placement));
    }

    private static String word(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }
}
