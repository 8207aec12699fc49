package pintail.head.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.BrokerAccess;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Role;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.RunnerLink;
import pintail.transport.ShareLink;
import pintail.transport.TokenSigner;
import pintail.transport.broker.EmbeddedBroker;
import pintail.transport.broker.ToBroker;

/** Real handshakes with a broker on loopback, which uses TLS there too once the cluster's broker does. */
class ListenerTlsConfigTest {
    private static final Settings SECURED = Settings.DEFAULTS.with(Setting.BROKER_URL, "ssl://127.0.0.1:1");

    private final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());

    @TempDir
    Path state;

    @BeforeEach
    void makeFolder() throws IOException {
        Files.createDirectory(state.resolve(StateFolder.PRIVATE));
    }

    private void probe(String url, Trust trust) throws IOException {
        BrokerLink.probe(new BrokerAccess(url, UUID.randomUUID(), signer.issue(Identity.HEAD), trust));
    }

    @Test
    void loopbackNeedsNoCertificate() throws Exception {
        assertThat(ListenerTlsConfig.of("head", state, Settings.DEFAULTS)
                        .listener()
                        .url("http", "https", 1))
                .isEqualTo("http://127.0.0.1:1");
        assertThat(state.resolve(StateFolder.PRIVATE)).isEmptyDirectory();
    }

    @Test
    void aGeneratedCertificateIsKnownOnlyByItsPinAndItsNamesAndOutlivesARenaming() throws Exception {
        ListenerTlsConfig first = ListenerTlsConfig.of("broker", state, SECURED);
        try (EmbeddedBroker broker = EmbeddedBroker.forCluster(first.listener(), 0, signer)) {
            probe(broker.url(), first.trust());
            assertThatThrownBy(() -> probe(broker.url(), Trust.NONE)).hasMessageContaining("certification path");
            assertThatThrownBy(() -> probe("ssl://localhost:" + broker.port(), first.trust()))
                    .hasMessageContaining("localhost");
        }

        ListenerTlsConfig renamed = ListenerTlsConfig.of("broker", state, SECURED.with(Setting.ADVERTISE, "localhost"));
        try (EmbeddedBroker broker = EmbeddedBroker.forCluster(renamed.listener(), 0, signer)) {
            assertThat(broker.url()).startsWith("ssl://localhost:");
            probe(broker.url(), first.trust());
        }
    }

    @Test
    void aRunnersLargeMessagesCrossTlsBothWays() throws Exception {
        ListenerTlsConfig tls = ListenerTlsConfig.of("broker", state, SECURED);
        ShareId driver = ShareId.parse("7.1");
        QueueAddress membership = QueueAddress.membership(driver.work());
        String large = "0123456789".repeat(300_000);
        CompletableFuture<String> echo = new CompletableFuture<>();
        try (EmbeddedBroker broker = EmbeddedBroker.forCluster(tls.listener(), 0, signer);
                RunnerLink runner = new RunnerLink()) {
            BrokerAccess access =
                    new BrokerAccess(broker.url(), UUID.randomUUID(), signer.issue(Identity.HEAD), tls.trust());
            try (BrokerLink head = BrokerLink.open(access)) {
                head.listen(
                        QueueAddress.DRIVER_REPORTS, String.class, report -> head.send(membership, report.message()));
                head.send(QueueAddress.BROKER, new ToBroker.Revocations(new TreeMap<>()));
                ShareLink link =
                        runner.attach(driver, Role.DRIVER, access.with(signer.issue(Identity.of(driver, Role.DRIVER))));
                link.listen(membership, String.class, answer -> echo.complete(answer.message()));

                link.send(QueueAddress.DRIVER_REPORTS, large);

                assertThat(echo.get(30, TimeUnit.SECONDS).equals(large)).isTrue();
            }
        }
    }

    @Test
    void aSitesOwnCertificateIsUsedOrItsFaultIsNamed() throws Exception {
        CertificateAuthority authority = new CertificateAuthority(state.resolve(StateFolder.PRIVATE));
        savePem("site", authority.keyOf("site", new TreeSet<>(Set.of("127.0.0.1"))));
        savePem("other", authority.keyOf("other", new TreeSet<>(Set.of("127.0.0.1"))));
        Settings site =
                Settings.DEFAULTS.with(Setting.TLS_CERTIFICATE, "site.crt").with(Setting.TLS_KEY, "site.key");

        ListenerTlsConfig tlsConfig = ListenerTlsConfig.of("head", state, site);
        try (EmbeddedBroker broker = EmbeddedBroker.forCluster(tlsConfig.listener(), 0, signer)) {
            probe(broker.url(), authority.trust());
        }
        assertThat(tlsConfig.trust()).isEqualTo(authority.trust());

        Map.of(
                        site.with(Setting.ADVERTISE, "elsewhere"), "nodes that look for elsewhere would refuse",
                        site.with(Setting.TLS_KEY, "other.key"), "signature",
                        site.with(Setting.TLS_KEY, "site.crt"), "holds no unencrypted key",
                        site.with(Setting.TLS_KEY, ""), "must be set together",
                        site.with(Setting.TLS_TRUST, "other.key"), "holds no certificate",
                        site.with(Setting.TLS_CERTIFICATE, "missing"), "is missing")
                .forEach((settings, cause) -> assertThatThrownBy(() -> ListenerTlsConfig.of("head", state, settings))
                        .isInstanceOf(Refusal.class)
                        .hasMessageContaining(cause));
    }

    /** As an editor on Windows would. */
    private void savePem(String name, KeyStore store) throws Exception {
        String alias = store.aliases().nextElement();
        StringBuilder chain = new StringBuilder("\uFEFF");
        for (var certificate : store.getCertificateChain(alias)) {
            chain.append(Trust.of(certificate).pem().replace("\n", "\r\n"));
        }
        Files.writeString(state.resolve(name + ".crt"), chain);
        String key = Base64.getMimeEncoder()
                .encodeToString(
                        store.getKey(alias, Keytool.PASSWORD.toCharArray()).getEncoded());
        Files.writeString(
                state.resolve(name + ".key"),
                "-----BEGIN PRIVATE KEY-----\r\n" + key + "\r\n-----END PRIVATE KEY-----\r\n");
    }
}
