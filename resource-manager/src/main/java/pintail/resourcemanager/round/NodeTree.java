package pintail.resourcemanager.round;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import pintail.protocol.Resources;

/**
 * Finds the best node with room without a look at each. The nodes are the leaves of a binary tree, by name. Branch 1 is
 * the root, and branch n holds the best values of branches 2n and 2n + 1, so a search leaves out those that cannot win.
 */
final class NodeTree {
    private static final List<String> INDEXED = List.of(Resources.MEMORY, Resources.CPUS, Resources.GPUS);
    private static final List<NodeScoring> SCORINGS = List.of(NodeScoring.values());

    /**
     * Each branch has a row: its cost under each scoring, what is free now, and what will be once leaving allocations
     * have gone.
     */
    private static final int FREE_NOW = SCORINGS.size();

    private static final int FREE_SOON = FREE_NOW + INDEXED.size();
    private static final int ROW = FREE_SOON + INDEXED.size();

    private final List<NodeCapacity> nodes;
    private final int width;

    /** What is free is negated, so that in every column the least is the best. */
    private final double[] rows;

    private final BitSet stale = new BitSet();

    /** {@code accepts} has the last word, also on resources that are not indexed. */
    record Query(NodeTiers tiers, NodeScoring scoring, Resources least, Predicate<NodeCapacity> accepts) {}

    NodeTree(List<NodeCapacity> nodes) {
        this.nodes = nodes;
        width = widthFor(nodes.size());
        rows = new double[2 * width * ROW];
        Arrays.fill(rows, Double.POSITIVE_INFINITY);
        stale.set(0, nodes.size());
    }

    static int widthFor(int nodes) {
        return Integer.highestOneBit(Math.max(1, 2 * nodes - 1));
    }

    void changed(int slot) {
        stale.set(slot);
    }

    /**
     * The first by tier, score and name, of those that have room {@code now}, or else once leaving allocations have
     * gone.
     */
    Optional<NodeCapacity> best(Query query, boolean now) {
        stale.stream().forEach(this::refresh);
        stale.clear();
        for (int tier = 0; tier < NodeTiers.TIERS; tier++) {
            if (query.tiers.has(1, tier)) {
                Search search = new Search(query, tier, now ? FREE_NOW : FREE_SOON);
                search.visit(1, 0, width);
                if (search.found >= 0) {
                    return Optional.of(nodes.get(search.found));
                }
            }
        }
        return Optional.empty();
    }

    private void refresh(int slot) {
        NodeCapacity node = nodes.get(slot);
        CapacityBucket bucket = node.bucket();
        int leaf = (width + slot) * ROW;
        for (int scoring = 0; scoring < SCORINGS.size(); scoring++) {
            rows[leaf + scoring] = SCORINGS.get(scoring).cost(node);
        }
        for (int column = 0; column < INDEXED.size(); column++) {
            String resource = INDEXED.get(column);
            long bound = bucket.bound(resource);
            rows[leaf + FREE_NOW + column] = (double) -Math.max(0, bound - bucket.used.get(resource));
            rows[leaf + FREE_SOON + column] = (double) -Math.max(0, bound - bucket.staying.get(resource));
        }
        if (!node.machine().inService()) {
            Arrays.fill(rows, leaf, leaf + ROW, Double.POSITIVE_INFINITY);
        }
        boolean moved = true;
        for (int branch = (width + slot) / 2; branch > 0 && moved; branch /= 2) {
            moved = false;
            for (int column = 0; column < ROW; column++) {
                double left = rows[2 * branch * ROW + column];
                double right = rows[(2 * branch + 1) * ROW + column];
                double least = left < right ? left : right;
                moved |= least != rows[branch * ROW + column];
                rows[branch * ROW + column] = least;
            }
        }
    }

    private final class Search {
        final Query query;
        final int tier;
        final int scoring;
        final int free;
        final double[] least = new double[INDEXED.size()];
        int found = -1;
        double cost = Double.POSITIVE_INFINITY;

        Search(Query query, int tier, int free) {
            this.query = query;
            this.tier = tier;
            this.free = free;
            scoring = SCORINGS.indexOf(query.scoring);
            Arrays.setAll(least, column -> (double) -query.least.get(INDEXED.get(column)));
        }

        /** The branch has {@code size} slots, from {@code first} on. */
        void visit(int branch, int first, int size) {
            double best = rows[branch * ROW + scoring];
            if (best > cost || (best == cost && first > found) || !mayHaveRoom(branch)) {
                return;
            }
            int half = size / 2;
            if (size == 1) {
                if (query.accepts.test(nodes.get(first))) {
                    found = first;
                    cost = best;
                }
            } else if (rows[2 * branch * ROW + scoring] <= rows[(2 * branch + 1) * ROW + scoring]) {
                visit(2 * branch, first, half);
                visit(2 * branch + 1, first + half, half);
            } else {
                visit(2 * branch + 1, first + half, half);
                visit(2 * branch, first, half);
            }
        }

        boolean mayHaveRoom(int branch) {
            for (int column = 0; column < least.length; column++) {
                if (rows[branch * ROW + free + column] > least[column]) {
                    return false;
                }
            }
            return query.tiers.has(branch, tier);
        }
    }
}
