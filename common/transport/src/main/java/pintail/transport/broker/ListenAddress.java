package pintail.transport.broker;

import java.net.InetAddress;
import java.util.List;
import javax.net.ssl.KeyManager;

/**
 * A server's bind address, advertised host name and TLS keys.
 *
 * @param name the host in its URLs
 * @param keys empty for no TLS, which only loopback allows
 */
public record ListenAddress(InetAddress address, String name, List<KeyManager> keys) {
    public static final ListenAddress LOOPBACK =
            new ListenAddress(InetAddress.getLoopbackAddress(), "127.0.0.1", List.of());

    public ListenAddress {
        if (keys.isEmpty() && !address.isLoopbackAddress()) {
            throw new IllegalArgumentException(address + " needs TLS");
        }
    }

    public boolean tls() {
        return !keys.isEmpty();
    }

    public String url(String plainScheme, String tlsScheme, int port) {
        return (tls() ? tlsScheme : plainScheme) + "://" + bracketed(name) + ":" + port;
    }

    static String bracketed(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }
}
