package pintail.head;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.access.LocalTokenIssuer;
import pintail.orchestrator.database.HeadAddress;
import pintail.orchestrator.database.LeaderLease;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.state.Setting;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;

/**
 * Waits for the leader lease. A head gets it at once if it is free, or when it runs out if its holder is dead.
 * Otherwise the head stands by until the active one fails.
 */
final class Standby implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Standby.class);
    private static final Duration POLL = Duration.ofMillis(100);

    private final HeadStateDir stateDir;
    private final LocalAuthSocket authSocket;
    private final LeaderLease lease;
    private final Path markerFile;
    private volatile Optional<LeaderLease.OtherHolder> rival = Optional.empty();

    Standby(HeadStateDir stateDir, LocalAuthSocket authSocket, LeaderLease lease) {
        this.stateDir = stateDir;
        this.authSocket = authSocket;
        this.lease = lease;
        this.markerFile = stateDir.folder().resolve(StateFolder.STANDBY);
    }

    /** Returns with the lease, and whether another head held it at first. */
    boolean awaitLease() throws IOException, InterruptedException {
        if (!isHeld()) {
            return false;
        }
        Instant expires = rival.orElseThrow().expires();
        LOG.info("Another head has the lease; waiting to see whether it renews it");
        while (isHeld()) {
            if (!rival.orElseThrow().expires().equals(expires)) {
                standBy(rival.orElseThrow());
                break;
            }
            Thread.sleep(POLL.toMillis());
        }
        return true;
    }

    private boolean isHeld() throws IOException, InterruptedException {
        rival = authSocket.retryWhileUnavailable(lease::tryTake);
        return rival.isPresent();
    }

    private void standBy(LeaderLease.OtherHolder active) throws IOException, InterruptedException {
        if (!active.sharesBroker() || !stateDir.sharesBroker()) {
            throw Refusal.conflict(
                    "another head is active on this store, and this one can stand by only if both have an external broker: set "
                            + Setting.BROKER_URL.key()
                            + (active.sharesBroker() ? "" : stateDir.sharesBroker() ? " on that one too" : " on both"));
        }
        if (Files.deleteIfExists(stateDir.folder().resolve(StateFolder.COLD_START))) {
            throw Refusal.conflict(
                    "--cold needs a cluster with no active head, and another head is active on this store");
        }
        StandbyWarmup.run(stateDir);
        Files.write(markerFile, new byte[0]);
        authSocket.serve(this::referToActiveHead);
        String loggedUrl = "";
        while (isHeld()) {
            String url = rival.map(LeaderLease.OtherHolder::address)
                    .map(HeadAddress::url)
                    .orElse(loggedUrl);
            if (!url.equals(loggedUrl)) {
                LOG.info("This head is the standby of the active head at {}", url);
                loggedUrl = url;
            }
            Thread.sleep(POLL.toMillis());
        }
        LOG.info("This head has the lease, and takes over");
    }

    /** The active head has the same key, and so accepts this one's token for a local user. */
    private LocalLogin referToActiveHead(UserName user) {
        HeadAddress active = rival.map(LeaderLease.OtherHolder::address)
                .orElseThrow(() -> Refusal.unavailable("a head is taking over"));
        return new LocalTokenIssuer(stateDir.signer(), stateDir.settings(), stateDir.clock()).admit(user, active, null);
    }

    /** The head serves, or stops. */
    @Override
    public void close() throws IOException {
        Files.deleteIfExists(markerFile);
    }
}
