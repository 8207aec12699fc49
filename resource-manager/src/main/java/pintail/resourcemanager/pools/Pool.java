package pintail.resourcemanager.pools;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.UserName;

/** One quota pool. Its quota caps its whole subtree; under its guarantee, it takes resources back from others. */
public record Pool(
        PoolPath path,
        Quota quota,
        Quota guarantee,
        Distribution distribution,
        Access access,
        @JsonProperty("habits") Preferences preferences,
        SortedMap<String, String> tags) {

    /** Whether its children's quotas may add up to more than its own. */
    public enum Distribution {
        ELASTIC,
        INELASTIC
    }

    /**
     * Who may use it, how much, and until when.
     *
     * @param users empty for everyone who may use its parent
     * @param submitters if not null, the only users whose work the pool takes itself; the others only pass to pools
     *     beneath
     * @param userLimits by user, or {@code *} for each user who is not named, a cap on their use of the subtree
     */
    public record Access(
            List<UserName> users,
            @Nullable List<UserName> submitters,
            SortedMap<String, Quota> userLimits,
            Instant created,
            @Nullable Duration validity) {
        public Access(
                List<UserName> users,
                SortedMap<String, Quota> userLimits,
                Instant created,
                @Nullable Duration validity) {
            this(users, null, userLimits, created, validity);
        }

        public Quota limitOf(UserName user) {
            return userLimits.getOrDefault(user.value(), userLimits.getOrDefault("*", Quota.NONE));
        }

        public boolean admits(UserName user) {
            return users.isEmpty() || users.contains(user);
        }

        public boolean takesWorkOf(UserName user) {
            return submitters == null || submitters.contains(user);
        }

        public boolean expiredAt(Instant now) {
            return validity != null && !now.isBefore(created.plus(validity));
        }
    }

    /** How its work is ordered and placed. Null takes the parent's choice; the root's is fair and spread. */
    public record Preferences(
            @Nullable Order order, @Nullable Placement placement) {}

    public enum Order {
        FAIR,
        FIFO
    }

    public enum Placement {
        SPREAD,
        PACK
    }

    /** With no bounds and no choices of its own. */
    public static Pool open(PoolPath path, Instant created) {
        return new Pool(
                path,
                Quota.NONE,
                Quota.NONE,
                Distribution.ELASTIC,
                new Access(List.of(), new TreeMap<>(), created, null),
                new Preferences(null, null),
                new TreeMap<>());
    }
}
