package pintail.orchestrator.publication;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import pintail.orchestrator.map.MapIndex;
import pintail.protocol.HeartbeatIntervals;
import pintail.protocol.WorkId;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;

/** Sets each {@link HeartbeatIntervals} by the size of the cluster, within what the timeouts allow. */
public final class HeartbeatPolicy {
    private static final int NODES_A_SECOND = 500;
    private static final int SHARES_A_SECOND = 2000;

    /** A job with fewer processes reports as on a small cluster, so that it stays prompt. */
    private static final int LARGE_JOB = 16;

    private static final Duration SLOWEST_DRIVER = Duration.ofSeconds(2);
    private static final int BEATS_IN_A_CENSUS = 10;

    private final MapIndex map;
    private final long slowestBeat;
    private final long slowestCensus;

    public HeartbeatPolicy(MapIndex map, Settings settings) {
        this.map = map;
        slowestBeat = settings.duration(Setting.NODE_TIMEOUT).toSeconds() / 3;
        slowestCensus = settings.duration(Setting.PROCESS_TIMEOUT).toSeconds() / 3;
    }

    public HeartbeatIntervals ofAgents() {
        Duration beat = Duration.ofSeconds(Math.min(map.nodeCount() / NODES_A_SECOND, slowestBeat));
        return new HeartbeatIntervals(Collections.max(List.of(beat, HeartbeatIntervals.OF_AN_AGENT.beat())), census());
    }

    /** In whole seconds, and none for a small cluster. */
    public Duration census() {
        return Duration.ofSeconds(Math.min(map.liveCount() / SHARES_A_SECOND, slowestCensus));
    }

    /** How much longer than on a small cluster a message may be under way. */
    Duration slack() {
        return ofAgents().beat().minus(HeartbeatIntervals.OF_AN_AGENT.beat());
    }

    HeartbeatIntervals ofDriver(WorkId job) {
        Duration census = census();
        return map.liveCountOf(job) < LARGE_JOB
                ? HeartbeatIntervals.OF_A_DRIVER
                : new HeartbeatIntervals(
                        Collections.min(List.of(census.dividedBy(BEATS_IN_A_CENSUS), SLOWEST_DRIVER)), census);
    }
}
