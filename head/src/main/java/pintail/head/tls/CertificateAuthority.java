package pintail.head.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Trust;
import pintail.protocol.state.StateFolder;
import pintail.transport.local.DurableFiles;

/** The cluster's own certificate authority. Nodes pin it, so heads and brokers can come and go, and be renamed. */
final class CertificateAuthority {
    private static final String ALIAS = "authority";
    private static final int DAYS = 36_500;

    /** Apple's systems refuse a server's certificate that is good for longer. */
    private static final int SERVER_DAYS = 825;

    /** A certificate is renewed only at a start, so each must have long to go. */
    private static final Duration MIN_LIFE_LEFT = Duration.ofDays(730);

    private final Path file;

    CertificateAuthority(Path secrets) throws IOException, InterruptedException {
        file = secrets.resolve(StateFolder.AUTHORITY);
        if (!Files.exists(file)) {
            DurableFiles.replace(
                    file,
                    generate(
                            null,
                            ALIAS,
                            "Pintail " + UUID.randomUUID(),
                            DAYS,
                            List.of("-ext", "bc:critical=ca:true,pathlen:0", "-ext", "ku:critical=keyCertSign")));
        }
    }

    Trust trust() throws IOException, GeneralSecurityException {
        return Trust.of(load(file).getCertificate(ALIAS));
    }

    /** The store that holds the key of {@code server}, with a certificate for all of {@code hosts}. */
    KeyStore keyOf(String server, NavigableSet<String> hosts)
            throws IOException, GeneralSecurityException, InterruptedException {
        String names = hosts.stream()
                .map(host -> (host.matches("[\\d.]+|.*:.*") ? "ip:" : "dns:") + host)
                .collect(joining(","));
        // The alias tells whether a stored certificate was made for these names by this authority.
        String alias =
                UUID.nameUUIDFromBytes((names + trust().pem()).getBytes(UTF_8)).toString();
        Path own = file.resolveSibling(server + ".p12");
        if (!Files.exists(own)
                || !(load(own).getCertificate(alias) instanceof X509Certificate present)
                || present.getNotAfter().toInstant().isBefore(Instant.now().plus(MIN_LIFE_LEFT))) {
            DurableFiles.replace(
                    own,
                    generate(
                            file,
                            alias,
                            "Pintail " + server,
                            SERVER_DAYS,
                            List.of("-signer", ALIAS, "-ext", "san=" + names, "-ext", "eku=serverAuth")));
        }
        KeyStore store = load(own);
        store.deleteEntry(ALIAS);
        return store;
    }

    private byte[] generate(@Nullable Path signer, String alias, String name, int days, List<String> options)
            throws IOException, InterruptedException {
        Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            if (signer != null) {
                Files.copy(signer, draft);
            }
            Keytool.generate(draft, alias, name, days, options);
            return Files.readAllBytes(draft);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static KeyStore load(Path store) throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(store.toFile(), Keytool.PASSWORD.toCharArray());
    }
}
