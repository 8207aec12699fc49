package pintail.transport;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import pintail.protocol.BrokerAccess;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.work.Role;

/**
 * Connects all the shares of one runner to the broker over one connection. No method of it or of a {@link ShareLink}
 * waits for the broker.
 */
public final class RunnerLink implements AutoCloseable {
    /** A runner outlives its agent, whose successor may name another broker or cluster. There is usually one entry. */
    private final Map<Broker, LocalShares> byBroker = new HashMap<>();

    private boolean closed;

    private record Broker(String url, UUID cluster, Trust trust) {}

    /** {@code access} has the share's own credential. */
    public synchronized ShareLink attach(ShareId share, Role role, BrokerAccess access) {
        if (closed) {
            throw new IllegalStateException("the runner's link is closed");
        }
        Broker broker = new Broker(access.url(), access.cluster(), access.trust());
        byBroker.entrySet()
                .removeIf(entry ->
                        !entry.getKey().equals(broker) && entry.getValue().closeIfUnused());
        return byBroker.computeIfAbsent(broker, first -> LocalShares.start(access))
                .attach(Identity.of(share, role), access.credential());
    }

    /** What has been sent still goes out, unless the broker is away or the process ends first. */
    @Override
    public synchronized void close() {
        closed = true;
        byBroker.values().forEach(LocalShares::close);
        byBroker.clear();
    }
}
