package pintail.transport.broker;

import java.io.IOException;
import java.security.Principal;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.activemq.broker.Connection;
import org.apache.activemq.security.SecurityContext;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.TokenClaims;

/** Tracks a broker's authenticated connections, and closes those whose credentials are revoked. */
final class BrokerSessions {
    private static final Duration TIMEOUT = Duration.ofSeconds(25);

    private final Map<Connection, Session> connected = new ConcurrentHashMap<>();
    private final AtomicLong newestEpoch = new AtomicLong();
    private final CountDownLatch informed;
    private volatile Map<String, Long> minGenerations = Map.of();

    static final class Session extends SecurityContext {
        final TokenClaims claims;

        Session(TokenClaims claims) {
            super(claims.identity().toString());
            this.claims = claims;
        }

        @Override
        public Set<Principal> getPrincipals() {
            return Set.of();
        }
    }

    BrokerSessions(boolean awaitRevocations) {
        informed = new CountDownLatch(awaitRevocations ? 1 : 0);
    }

    /** A broker remembers nothing over a restart, so others wait until a head has told it what is revoked. */
    void awaitRevocations() throws IOException, InterruptedException {
        if (!informed.await(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new IOException("no head has reached this broker yet");
        }
    }

    Session admit(Connection connection, TokenClaims claims) throws IOException, InterruptedException {
        boolean head = claims.identity().equals(Identity.HEAD);
        if (!head) {
            awaitRevocations();
        }
        Session session = new Session(claims);
        connected.put(connection, session);
        if (head && newestEpoch.getAndAccumulate(claims.generation(), Math::max) < claims.generation()) {
            // A replaced head that is paused would otherwise go on taking its share of the reports.
            cutOffRevoked();
        }
        if (isRevoked(session)) {
            connected.remove(connection);
            throw new SecurityException(BrokerLink.REVOKED);
        }
        return session;
    }

    void leave(Connection connection) {
        connected.remove(connection);
    }

    boolean isRevoked(Session session) {
        long least = session.claims.identity().equals(Identity.HEAD)
                ? newestEpoch.get()
                : minGenerations.getOrDefault(session.getUserName(), 0L);
        return session.claims.generation() < least;
    }

    boolean isRevoked(Identity share, long generation) {
        return generation < minGenerations.getOrDefault(share.toString(), 0L);
    }

    /** Returns whether they differ from the last. */
    boolean take(ToBroker.Revocations revocations) {
        boolean changed = !revocations.minGenerations().equals(minGenerations);
        if (changed) {
            minGenerations = Map.copyOf(revocations.minGenerations());
            cutOffRevoked();
        }
        informed.countDown();
        return changed;
    }

    private void cutOffRevoked() {
        connected.forEach((connection, session) -> {
            if (isRevoked(session) && connected.remove(connection, session)) {
                connection.serviceExceptionAsync(new IOException(BrokerLink.REVOKED));
            }
        });
    }
}
