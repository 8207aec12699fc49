package pintail.head;

import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Trust;
import pintail.protocol.state.Setting;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.TokenClaims;
import pintail.transport.TokenSigner;

/**
 * The address of a broker that runs outside the head, and the signer and certificates with which the head connects to
 * it.
 */
record ExternalBroker(String url, TokenSigner signer, Trust trust) {
    static Optional<ExternalBroker> of(HeadStateDir stateDir, Trust trust) {
        String url = String.join(",", Texts.commaSeparated(stateDir.settings().text(Setting.BROKER_URL)));
        return url.isEmpty() ? Optional.empty() : Optional.of(new ExternalBroker(url, stateDir.signer(), trust));
    }

    /**
     * Whether the broker would admit a head of this {@code epoch}, which then cuts off all earlier ones; 0 cuts off
     * none. A link would wait for ever, and say nothing of a wrong address, certificate or key.
     */
    boolean acceptsEpoch(long epoch) {
        try {
            BrokerLink.probe(new BrokerAccess(
                    url,
                    new UUID(0, 0),
                    signer.issue(TokenClaims.of(Identity.HEAD).inGeneration(epoch)),
                    trust));
            return true;
        } catch (IOException failure) {
            if (String.valueOf(failure.getMessage()).endsWith(BrokerLink.REVOKED)) {
                return false;
            }
            throw explain(failure);
        }
    }

    private Refusal explain(IOException failure) {
        List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        String broker = "the broker at " + url;
        String detail = Texts.oneLine(causes.get(causes.size() - 1).toString());
        if (causes.stream().anyMatch(SecurityException.class::isInstance)) {
            return Refusal.invalid(broker + " has another " + StateFolder.PRIVATE + "/" + StateFolder.SIGNING_KEY
                    + " than this head: all heads and brokers need the same");
        }
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return Refusal.invalid(broker + " has a certificate that this head does not trust (" + detail
                    + "): use the name that it advertises, and the same " + StateFolder.PRIVATE + "/"
                    + StateFolder.AUTHORITY + " or " + Setting.TLS_TRUST.key() + " on all heads and brokers");
        }
        if (causes.stream()
                .anyMatch(cause -> cause instanceof SSLException
                        && String.valueOf(cause.getMessage()).contains("unrecognized SSL message"))) {
            return Refusal.invalid(broker + " does not speak TLS");
        }
        return Refusal.unavailable(broker + " does not answer: " + detail);
    }
}
