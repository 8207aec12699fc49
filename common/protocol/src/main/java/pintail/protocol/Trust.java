package pintail.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import pintail.protocol.text.Refusal;

/**
 * The trust anchors for TLS, in PEM: a head's or a broker's certificate must be one of them, or be signed by one. With
 * none, Java's default authorities are trusted.
 */
public record Trust(@JsonValue String pem) {
    public static final Trust NONE = new Trust("");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Trust {}

    public static Trust of(Certificate certificate) throws GeneralSecurityException {
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded());
        return new Trust("-----BEGIN CERTIFICATE-----\n" + base64 + "\n-----END CERTIFICATE-----\n");
    }

    public Trust and(Trust other) {
        return new Trust(pem + other.pem);
    }

    public boolean pinsAny() {
        return !pem.isEmpty();
    }

    public TrustManager[] managers() {
        try {
            KeyStore anchors = KeyStore.getInstance("JKS");
            anchors.load(null, null);
            for (Certificate anchor : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
                anchors.setCertificateEntry("anchor" + anchors.size(), anchor);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(pinsAny() ? anchors : null);
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | IOException malformed) {
            throw Refusal.invalid("the certificate to trust is not in PEM: " + malformed.getMessage());
        }
    }

    public SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers(), null);
            return context;
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("every Java runtime has TLS", missing);
        }
    }
}
