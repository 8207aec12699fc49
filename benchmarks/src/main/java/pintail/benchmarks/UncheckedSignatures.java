package pintail.benchmarks;

import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.SignatureSpi;
import org.jspecify.annotations.Nullable;

/**
 * Makes this JVM accept the broker's signature in a TLS handshake unchecked. The check would be most of the simulation's
 * CPU, which real nodes do not take from their head. The broker's work is the same.
 */
final class UncheckedSignatures extends Provider {
    private static final long serialVersionUID = 1;

    private UncheckedSignatures() {
        super("UncheckedSignatures", "1", "accepts any ECDSA signature");
        putService(new Service(this, "Signature", "SHA256withECDSA", Accepting.class.getName(), null, null) {
            @Override
            public Object newInstance(@Nullable Object parameter) {
                return new Accepting();
            }
        });
    }

    /** It also has a handshake offer one key, of the kind that the broker picks, and not two. */
    static void install() {
        Security.insertProviderAt(new UncheckedSignatures(), 1);
        System.setProperty("jdk.tls.namedGroups", "x25519");
    }

    private static final class Accepting extends SignatureSpi {
        @Override
        protected void engineInitVerify(PublicKey key) {}

        @Override
        protected void engineUpdate(byte signed) {}

        @Override
        protected void engineUpdate(byte[] signed, int offset, int length) {}

        @Override
        protected boolean engineVerify(byte[] signature) {
            return true;
        }

        @Override
        protected void engineInitSign(PrivateKey key) {
            throw new UnsupportedOperationException();
        }

        @Override
        protected byte[] engineSign() {
            throw new UnsupportedOperationException();
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void engineSetParameter(String name, Object value) {
            throw new UnsupportedOperationException();
        }

        @Override
        @SuppressWarnings("deprecation")
        protected Object engineGetParameter(String name) {
            throw new UnsupportedOperationException();
        }
    }
}
