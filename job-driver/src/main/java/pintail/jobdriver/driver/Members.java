package pintail.jobdriver.driver;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import pintail.protocol.job.Roster;

/** The newest roster that the driver has seen. */
final class Members {
    private final boolean resumed;
    private Map<Integer, Roster.Member> listed = Map.of();
    private int highestNumber;
    private long epoch = -1;
    private long version;

    Members(boolean resumed) {
        this.resumed = resumed;
    }

    /** Returns the processes that have newly crashed. Crashes before a resumed driver's time are not news. */
    List<Roster.Member> update(Roster roster, long sentIn) {
        if (sentIn < epoch || (sentIn == epoch && roster.version() < version)) {
            return List.of();
        }
        List<Roster.Member> crashed = roster.processes().stream()
                .filter(member -> member.standing() == Roster.Standing.CRASHED && !ended(member.number()))
                .filter(member -> known() || !resumed)
                .toList();
        epoch = sentIn;
        version = roster.version();
        highestNumber = roster.highestNumber();
        listed = roster.processes().stream().collect(Collectors.toMap(Roster.Member::number, member -> member));
        return crashed;
    }

    Optional<Roster.Member> find(int number) {
        return Optional.ofNullable(listed.get(number));
    }

    boolean ended(int number) {
        return find(number)
                .map(member -> switch (member.standing()) {
                    case ACTIVE, LEAVING -> false;
                    case GONE, CRASHED -> true;
                })
                .orElse(number <= highestNumber);
    }

    /** False until there is a roster. */
    boolean allLive(IntPredicate test) {
        return known() && listed.keySet().stream().allMatch(number -> ended(number) || test.test(number));
    }

    private boolean known() {
        return epoch >= 0;
    }
}
