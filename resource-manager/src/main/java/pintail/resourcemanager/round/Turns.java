package pintail.resourcemanager.round;

import static pintail.resourcemanager.round.Contender.CLASS_LEVEL;
import static pintail.resourcemanager.round.Contender.JOB_LEVEL;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Whose turn it is among some contenders: the cheapest class, within it the cheapest user, and then their job. */
final class Turns {
    private static final Comparator<Branch> CHEAPEST = Comparator.comparingLong((Branch branch) -> branch.precedence)
            .thenComparingDouble(branch -> branch.price)
            .thenComparing(branch -> branch.next.work());

    private final Fairness fairness;
    private final PriorityQueue<Branch> classes;

    /** A party, with the contender that would take its turn and the price of that. */
    private static final class Branch {
        final long precedence;
        final PriorityQueue<Branch> children;
        Contender next;
        double price;

        Branch(long precedence, PriorityQueue<Branch> children, Contender next) {
            this.precedence = precedence;
            this.children = children;
            this.next = next;
        }
    }

    Turns(List<Contender> contenders, Fairness fairness) {
        this.fairness = fairness;
        this.classes = branches(contenders, CLASS_LEVEL);
    }

    private PriorityQueue<Branch> branches(List<Contender> contenders, int level) {
        PriorityQueue<Branch> branches = new PriorityQueue<>(CHEAPEST);
        if (level < Contender.LEVELS) {
            contenders.stream()
                    .collect(Collectors.groupingBy(
                            contender -> contender.parties.get(level), LinkedHashMap::new, Collectors.toList()))
                    .forEach((party, members) -> enqueue(
                            branches,
                            new Branch(party.precedence, branches(members, level + 1), members.get(0)),
                            level));
        }
        return branches;
    }

    private void enqueue(PriorityQueue<Branch> siblings, Branch branch, int level) {
        branch.next = branch.children.isEmpty() ? branch.next : branch.children.element().next;
        branch.price = fairness.priceOfNext(branch.next, level);
        siblings.add(branch);
    }

    /** Gives turns until none is wanted. {@code turn} answers whether its contender wants another. */
    void giveAll(Predicate<Contender> turn) {
        while (!classes.isEmpty()) {
            give(classes, CLASS_LEVEL, turn);
        }
    }

    private void give(PriorityQueue<Branch> siblings, int level, Predicate<Contender> turn) {
        Branch first = siblings.remove();
        boolean isJob = level == JOB_LEVEL;
        if (!isJob) {
            give(first.children, level + 1, turn);
        }
        if (isJob ? turn.test(first.next) : !first.children.isEmpty()) {
            enqueue(siblings, first, level);
        }
    }
}
