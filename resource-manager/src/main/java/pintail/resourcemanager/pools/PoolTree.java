package pintail.resourcemanager.pools;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.PoolPath;
import pintail.protocol.text.Refusal;

/** All the quota pools, by path. Each one's parent is there too. */
public record PoolTree(SortedMap<String, Pool> pools) {
    public PoolTree {
        pools = Collections.unmodifiableSortedMap(new TreeMap<>(pools));
    }

    /** A new cluster's: {@code root.main.batch} and the pools above it. */
    public static PoolTree initial(Instant created) {
        PoolTree tree = new PoolTree(new TreeMap<>());
        for (PoolPath path : List.of(PoolPath.ROOT, PoolPath.DEFAULT.parent().orElseThrow(), PoolPath.DEFAULT)) {
            tree = tree.with(Pool.open(path, created));
        }
        return tree;
    }

    /** Adds or replaces a pool, and checks no rule. */
    public PoolTree with(Pool pool) {
        SortedMap<String, Pool> changed = new TreeMap<>(pools);
        changed.put(pool.path().value(), pool);
        return new PoolTree(changed);
    }

    public Optional<Pool> find(PoolPath path) {
        return Optional.ofNullable(pools.get(path.value()));
    }

    public PoolTree without(PoolPath path) {
        SortedMap<String, Pool> changed = new TreeMap<>(pools);
        changed.remove(path.value());
        return new PoolTree(changed);
    }

    public Pool get(PoolPath path) {
        return find(path).orElseThrow(() -> Refusal.notFound("there is no pool " + path));
    }

    public List<Pool> children(PoolPath path) {
        // The slash is the character after the dot, so this range is the subtree.
        return pools.subMap(path + ".", path + "/").values().stream()
                .filter(pool -> pool.path().depth() == path.depth() + 1)
                .toList();
    }

    /** Whether the validity of this pool, or of one above it, has run out. */
    public boolean expiredAt(PoolPath path, Instant now) {
        return lineage(path).stream().anyMatch(pool -> pool.access().expiredAt(now));
    }

    /** The pools from the root down to this one, as far as they exist. */
    public List<Pool> lineage(PoolPath path) {
        List<Pool> lineage = new ArrayList<>();
        String levels = path.value() + ".";
        for (int dot = levels.indexOf('.'); dot >= 0; dot = levels.indexOf('.', dot + 1)) {
            Optional.ofNullable(pools.get(levels.substring(0, dot))).ifPresent(lineage::add);
        }
        return lineage;
    }
}
