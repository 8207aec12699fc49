package pintail.resourcemanager.view;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;

/**
 * Shares of one size that a framework wants. Each grant takes one from {@code count}.
 *
 * @param key names it among the framework's asks
 * @param excluded nodes that it does not want for now
 * @param declined for a spare ask, when the framework last turned an offer down, unless it has taken one since
 */
public record Ask(
        String key,
        Kind kind,
        int count,
        ProcessNeeds needs,
        @JsonProperty("shunned") Set<NodeName> excluded,
        @Nullable Instant declined) {
    public enum Kind {
        /** Never preempted, and so counted against its user's allotment. */
        FIRM,
        /** Preemptable if its class is, like a job's process. */
        FAIR,
        /** An offer that is won like a FAIR share, but for which no room is kept. */
        CLAIM,
        /**
         * An offer of all that is left of a node, if that is at least its needs. Any other work takes it back at once.
         */
        SPARE;

        public boolean isOffer() {
            return this == CLAIM || this == SPARE;
        }
    }

    public Ask {
        excluded = Collections.unmodifiableSortedSet(new TreeSet<>(excluded));
    }

    public static Ask of(String key, Kind kind, int count, ProcessNeeds needs) {
        return new Ask(key, kind, count, needs, Set.of(), null);
    }

    public Ask withCount(int changed) {
        return new Ask(key, kind, changed, needs, excluded, declined);
    }
}
