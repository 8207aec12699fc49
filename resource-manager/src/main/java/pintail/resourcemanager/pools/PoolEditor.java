package pintail.resourcemanager.pools;

import java.util.List;
import pintail.protocol.PoolPath;
import pintail.protocol.api.PoolChange;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Counts;

/** Edits of a tree of pools. Each returns the new tree, or is refused. */
public record PoolEditor(PoolTree tree, PoolValidationContext context) {
    static final int MAX_POOLS = 5000;

    public PoolTree create(PoolPath path, PoolChange change) {
        if (tree.find(path).isPresent()) {
            throw Refusal.conflict("pool " + path + " exists already").about("path");
        }
        PoolPath parent = path.parent().orElseThrow();
        if (tree.find(parent).isEmpty()) {
            throw Refusal.notFound("there is no pool " + parent + ": `" + commandThatMakes(parent) + "` makes it");
        }
        requireRoomFor(tree.pools().size() + 1);
        return checked(Pool.open(path, context.now()), change);
    }

    static void requireRoomFor(int pools) {
        if (pools > MAX_POOLS) {
            throw Refusal.invalid("a cluster has at most " + MAX_POOLS + " pools");
        }
    }

    private static String commandThatMakes(PoolPath path) {
        return switch (path.depth()) {
            case 1 -> "ducc env create " + path.name();
            case 2 -> "ducc env add-service " + path.parent().orElseThrow().name() + " " + path.name();
            default -> "ducc pool create " + path;
        };
    }

    public PoolTree set(PoolPath path, PoolChange change) {
        if (path.equals(PoolPath.ROOT)) {
            throw Refusal.invalid("root cannot be edited: its quota and guarantee are the cluster's size");
        }
        return checked(tree.get(path), change);
    }

    public PoolTree delete(PoolPath path) {
        if (path.contains(PoolPath.DEFAULT)) {
            throw Refusal.conflict(path + " cannot be deleted: work that names no pool goes to " + PoolPath.DEFAULT);
        }
        List<Pool> children = tree.children(tree.get(path).path());
        if (!children.isEmpty()) {
            throw Refusal.conflict(path + " still has " + Counts.of(children.size(), "pool") + " beneath it: delete "
                    + children.get(0).path() + " first");
        }
        return tree.without(path);
    }

    private PoolTree checked(Pool pool, PoolChange change) {
        PoolTree edited = tree.with(new PoolFields(context).apply(pool, change));
        List<PoolViolation> breaches = PoolRules.worsened(tree, edited, context);
        if (!breaches.isEmpty()) {
            throw Refusal.invalid(breaches.get(0).message())
                    .about(breaches.get(0).cause(pool, edited.get(pool.path())));
        }
        return edited;
    }
}
