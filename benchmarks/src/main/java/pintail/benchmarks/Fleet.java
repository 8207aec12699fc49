package pintail.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Trust;
import pintail.protocol.UserName;

/** What all simulated nodes share: their thread, their counts, and the runners' connections. */
final class Fleet {
    final EventLoop loop;
    final FleetCounts counts = new FleetCounts();

    private final int maxRunners;
    private final Map<Trust, SSLContext> tls = new HashMap<>();
    private final Map<UserName, List<SimulatedRunner>> runners = new HashMap<>();
    private int connections;
    private int shared;

    Fleet(EventLoop loop, int maxRunners) {
        this.loop = loop;
        this.maxRunners = maxRunners;
    }

    SSLContext tls(Trust trust) {
        return tls.computeIfAbsent(trust, Trust::context);
    }

    /** Once the limit on open files allows no more connections, a new runner shares one with another of its user's. */
    SimulatedRunner startRunner(UserName user, BrokerAccess access) {
        List<SimulatedRunner> own = runners.computeIfAbsent(user, first -> new ArrayList<>());
        boolean connects = connections < maxRunners || own.isEmpty();
        counts.runnerStarted(connects);
        if (!connects) {
            return own.get(shared++ % own.size());
        }
        connections++;
        own.add(SimulatedRunner.start(this, access));
        return own.get(own.size() - 1);
    }
}
