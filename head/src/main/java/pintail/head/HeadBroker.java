package pintail.head;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.map.PublishedMap;
import pintail.protocol.BrokerAccess;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;
import pintail.transport.TokenClaims;
import pintail.transport.broker.EmbeddedBroker;
import pintail.transport.broker.RemoteQueues;

/**
 * The head's connection to its broker, and the broker itself if it is embedded. {@code embedded} is null if it is
 * external.
 */
record HeadBroker(@Nullable EmbeddedBroker embedded, BrokerAccess access, BrokerLink link) {
    /** The reconnection of this many nodes would hold up the rest of the start. */
    private static final int MANY_NODES = 500;

    /** An embedded broker takes no login yet. The caller is to close the link. */
    static HeadBroker start(HeadEnvironment environment, Database database, ShutdownStack shutdownStack)
            throws IOException {
        ExternalBroker external = environment.external();
        if (external != null) {
            BrokerAccess access = accessTo(external.url(), environment, database);
            return new HeadBroker(null, access, BrokerLink.open(access, database.epoch()));
        }
        EmbeddedBroker embedded = shutdownStack.push(EmbeddedBroker.unopened(
                environment.tlsConfig().listener(),
                environment.ports().broker(),
                environment.stateDir().signer()));
        BrokerAccess access = accessTo(embedded.url(), environment, database);
        return new HeadBroker(embedded, access, BrokerLink.within(embedded.name(), access, database.epoch()));
    }

    private static BrokerAccess accessTo(String url, HeadEnvironment environment, Database database) {
        return new BrokerAccess(
                url,
                database.cluster(),
                environment
                        .stateDir()
                        .signer()
                        .issue(TokenClaims.of(Identity.HEAD).inGeneration(database.epoch())),
                environment.tlsConfig().trust());
    }

    QueueAdmin queues(Messenger messenger) {
        return embedded != null ? embedded : new RemoteQueues(messenger);
    }

    int port() {
        return embedded == null ? 0 : embedded.port();
    }

    /**
     * Opens an embedded broker at once if there are few nodes. With many, the caller finishes that once the head has
     * started.
     */
    DeferredOpen openTo(PublishedMap map) throws IOException {
        EmbeddedBroker own = embedded;
        if (own == null) {
            return () -> {};
        }
        if (map.nodeCount() < MANY_NODES) {
            own.open();
            return () -> {};
        }
        return () -> {
            own.prepare(map.nodes().keySet().stream().map(QueueAddress::agent).toList());
            own.open();
        };
    }

    interface DeferredOpen {
        void finish() throws IOException;
    }
}
