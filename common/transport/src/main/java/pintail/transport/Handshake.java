package pintail.transport;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import pintail.protocol.Trust;

/**
 * A bare TLS handshake. In ActiveMQ two threads race to meet a bad certificate, and the caller may get only "closed".
 */
final class Handshake {
    private static final int TIMEOUT_MILLIS = 10_000;

    private Handshake() {}

    static void tryWith(URI broker, Trust trust) throws IOException {
        try (Socket plain = new Socket()) {
            plain.connect(new InetSocketAddress(broker.getHost(), broker.getPort()), TIMEOUT_MILLIS);
            plain.setSoTimeout(TIMEOUT_MILLIS);
            try (var secured = (SSLSocket)
                    trust.context().getSocketFactory().createSocket(plain, broker.getHost(), broker.getPort(), true)) {
                SSLParameters checks = secured.getSSLParameters();
                checks.setEndpointIdentificationAlgorithm("HTTPS");
                secured.setSSLParameters(checks);
                secured.startHandshake();
            }
        } catch (IOException failure) {
            throw new IOException("cannot reach the broker at " + broker + ": " + failure.getMessage(), failure);
        }
    }
}
