package pintail.orchestrator.search;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;

/** One page of the matches of a search. {@code total} counts them all. */
public record SearchPage(long total, List<Rank> ranks) {
    public static final SearchPage NOTHING = new SearchPage(0, List.of());

    /** It is quickest if the candidates come roughly in the search's order. */
    public static SearchPage among(
            Collection<? extends WorkSummary> candidates, Search search, long offset, long limit) {
        Comparator<Rank> order = search.order();
        PriorityQueue<Rank> best = new PriorityQueue<>(order.reversed());
        long total = 0;
        for (WorkSummary candidate : candidates) {
            if (search.filter().accepts(candidate)) {
                total++;
                Rank rank = search.sort().rank(candidate);
                if (best.size() - limit < offset) {
                    best.add(rank);
                } else if (order.compare(rank, best.element()) < 0) {
                    best.remove();
                    best.add(rank);
                }
            }
        }
        Deque<Rank> ranks = new ArrayDeque<>();
        while (best.size() > offset) {
            ranks.addFirst(best.remove());
        }
        return new SearchPage(total, List.copyOf(ranks));
    }
}
