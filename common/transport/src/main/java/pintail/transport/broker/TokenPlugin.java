package pintail.transport.broker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.util.TimeStampingBrokerPlugin;
import pintail.transport.TokenSigner;

/** The ActiveMQ plugin that adds Pintail's {@link BrokerAuthFilter} and {@link FlowLimits} to any broker. */
public final class TokenPlugin implements BrokerPlugin {
    private final TokenSigner signer;
    private final boolean awaitRevocations;

    /** For a broker's XML configuration. */
    public TokenPlugin(String signingKeyFile) throws IOException {
        this(new TokenSigner(Files.readAllBytes(Path.of(signingKeyFile)), InstantSource.system()), true);
    }

    TokenPlugin(TokenSigner signer, boolean awaitRevocations) {
        this.signer = signer;
        this.awaitRevocations = awaitRevocations;
    }

    @Override
    public Broker installPlugin(Broker broker) throws Exception {
        // A sender dates a message's expiry by its own clock, so all from one that is a minute behind would be dropped.
        return new BrokerAuthFilter(
                new FlowLimits(new TimeStampingBrokerPlugin().installPlugin(broker)),
                signer,
                new BrokerSessions(awaitRevocations));
    }
}
