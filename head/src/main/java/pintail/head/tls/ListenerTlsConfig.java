package pintail.head.tls;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslStoreBundle;
import pintail.protocol.Trust;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.transport.broker.ListenAddress;

/**
 * The address and the TLS configuration with which a head or a broker listens. Only on loopback may it go without TLS.
 *
 * @param trust what others pin
 * @param bundle null without TLS
 */
public record ListenerTlsConfig(
        ListenAddress listener, Trust trust, @Nullable SslBundle bundle) {
    /** {@code server} names the certificate, of which a head and a broker in one folder each have their own. */
    public static ListenerTlsConfig of(String server, Path stateFolder, Settings settings)
            throws IOException, InterruptedException {
        InetAddress address = address(settings.text(Setting.LISTEN));
        String name = name(settings, address);
        try {
            if (!settings.text(Setting.TLS_CERTIFICATE).isEmpty()
                    || !settings.text(Setting.TLS_KEY).isEmpty()) {
                SiteCertificate site = SiteCertificate.read(stateFolder, settings, name);
                return secured(address, name, site.bundle(), site.trust());
            }
            if (address.isLoopbackAddress()
                    && !settings.text(Setting.BROKER_URL).contains("ssl:")) {
                return new ListenerTlsConfig(new ListenAddress(address, name, List.of()), Trust.NONE, null);
            }
            CertificateAuthority authority = new CertificateAuthority(stateFolder.resolve(StateFolder.PRIVATE));
            SslStoreBundle stores =
                    SslStoreBundle.of(authority.keyOf(server, hosts(address, name)), Keytool.PASSWORD, null);
            return secured(
                    address,
                    name,
                    SslBundle.of(stores, SslBundleKey.of(Keytool.PASSWORD)),
                    authority.trust().and(SiteCertificate.namedTrust(stateFolder, settings)));
        } catch (GeneralSecurityException failure) {
            throw new IOException("cannot set up TLS: " + failure.getMessage(), failure);
        }
    }

    private static ListenerTlsConfig secured(InetAddress address, String name, SslBundle bundle, Trust trust) {
        return new ListenerTlsConfig(
                new ListenAddress(address, name, List.of(bundle.getManagers().getKeyManagers())), trust, bundle);
    }

    private static InetAddress address(String text) throws IOException {
        try {
            InetAddress address = InetAddress.getByName(text);
            if (address.isAnyLocalAddress()
                    || address.isLoopbackAddress()
                    || NetworkInterface.getByInetAddress(address) != null) {
                return address;
            }
            throw Refusal.invalid(Setting.LISTEN.key() + ": " + text + " is not an address of this machine");
        } catch (UnknownHostException unknown) {
            throw Refusal.invalid(Setting.LISTEN.key() + ": " + text + " is not a known host");
        }
    }

    /** Unlike the host's name, an address needs no name service on the nodes. */
    private static String name(Settings settings, InetAddress address) throws IOException {
        String given = settings.text(Setting.ADVERTISE);
        if (!given.isEmpty() || !address.isAnyLocalAddress()) {
            return given.isEmpty() ? settings.text(Setting.LISTEN) : given;
        }
        List<String> own = ownAddresses()
                .filter(each -> !each.isLoopbackAddress())
                .map(InetAddress::getHostAddress)
                .toList();
        if (own.size() != 1) {
            throw Refusal.invalid("this machine has "
                    + (own.isEmpty() ? "no IPv4 address but loopback" : "the addresses " + String.join(", ", own))
                    + ": say with --advertise under which name or address nodes reach it");
        }
        return own.get(0);
    }

    private static NavigableSet<String> hosts(InetAddress address, String name) throws IOException {
        NavigableSet<String> hosts = new TreeSet<>(List.of(name));
        if (address.isAnyLocalAddress()) {
            hosts.add("localhost");
            ownAddresses().map(InetAddress::getHostAddress).forEach(hosts::add);
        } else {
            hosts.add(address.getHostAddress().replaceFirst("%.*", ""));
        }
        return hosts;
    }

    private static Stream<InetAddress> ownAddresses() throws IOException {
        return NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(Inet4Address.class::isInstance);
    }
}
