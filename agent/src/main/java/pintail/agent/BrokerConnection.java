package pintail.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.BrokerAccess;
import pintail.transport.BrokerLink;

/** Keeps an agent connected to its broker, and says why when it cannot be. Once it has been, only a revocation ends that. */
final class BrokerConnection {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerConnection.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final BrokerAccess access;
    private final Agent agent;
    private final Semaphore doubts = new Semaphore(0);
    private String lastComplaint = "";

    private enum Standing {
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
        for (Standing standing = ask(); standing != Standing.ADMITTED; standing = ask()) {
            if (standing == Standing.REVOKED) {
                return;
            }
            if (standing == Standing.UNKNOWN) {
                throw new IOException(lastComplaint);
            }
            Thread.sleep(PAUSE.toMillis());
        }
        try (BrokerLink head = BrokerLink.open(access);
                BrokerLink replies = BrokerLink.open(access)) {
            // A link that is refused just connects again, so the sign is a second return with no order in between.
            head.onReconnect(() -> doubts.release(agent.reconnected() ? 0 : 1));
            agent.serve(head, replies);
            do {
                doubts.acquire();
                doubts.drainPermits();
            } while (ask() != Standing.REVOKED);
        }
    }

    private Standing ask() {
        try {
            BrokerLink.probe(access);
            lastComplaint = "";
            return Standing.ADMITTED;
        } catch (IOException failure) {
            String complaint = String.valueOf(failure.getMessage());
            if (complaint.endsWith(BrokerLink.REVOKED)) {
                return Standing.REVOKED;
            }
            if (!complaint.equals(lastComplaint)) {
                LOG.warn("Not connected: {}", complaint);
                lastComplaint = complaint;
            }
            return complaint.endsWith(BrokerLink.FOREIGN) ? Standing.UNKNOWN : Standing.NOT_NOW;
        }
    }
}
