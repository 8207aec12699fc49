package pintail.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.BrokerAccess;
import pintail.transport.BrokerLink;

/**
 * Keeps an agent connected to its broker, and logs why when it cannot be. Once it has connected, it gives up only if
 * its credential is revoked.
 */
final class BrokerConnection {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerConnection.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final BrokerAccess access;
    private final Agent agent;
    private final Semaphore rechecks = new Semaphore(0);
    private String lastError = "";

    private enum ProbeResult {
        ADMITTED,
        NOT_NOW,
        /** By a broker with another key, which may be the broker's mistake. */
        UNKNOWN,
        REVOKED
    }

    BrokerConnection(BrokerAccess access, Agent agent) {
        this.access = access;
        this.agent = agent;
    }

    void serveUntilRevoked() throws IOException, InterruptedException {
        for (ProbeResult result = ask(); result != ProbeResult.ADMITTED; result = ask()) {
            if (result == ProbeResult.REVOKED) {
                return;
            }
            if (result == ProbeResult.UNKNOWN) {
                throw new IOException(lastError);
            }
            Thread.sleep(PAUSE.toMillis());
        }
        try (BrokerLink head = BrokerLink.open(access)) {
            // A link that is refused just connects again, so the sign is a second return with no order in between.
            head.onReconnect(() -> rechecks.release(agent.reconnected() ? 0 : 1));
            agent.serve(head);
            do {
                rechecks.acquire();
                rechecks.drainPermits();
            } while (ask() != ProbeResult.REVOKED);
        }
    }

    private ProbeResult ask() {
        try {
            BrokerLink.probe(access);
            lastError = "";
            return ProbeResult.ADMITTED;
        } catch (IOException failure) {
            String complaint = String.valueOf(failure.getMessage());
            if (complaint.endsWith(BrokerLink.REVOKED)) {
                return ProbeResult.REVOKED;
            }
            if (!complaint.equals(lastError)) {
                LOG.warn("Not connected: {}", complaint);
                lastError = complaint;
            }
            return complaint.endsWith(BrokerLink.FOREIGN) ? ProbeResult.UNKNOWN : ProbeResult.NOT_NOW;
        }
    }
}
