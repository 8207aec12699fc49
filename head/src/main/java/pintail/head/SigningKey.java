package pintail.head;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.InstantSource;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.transport.Digests;
import pintail.transport.TokenSigner;
import pintail.transport.local.DurableFiles;

/** The key that signs a cluster's tokens. */
public final class SigningKey {
    private static final int BYTES = 32;

    private final byte[] key;

    /** Makes one if the folder has none. */
    public SigningKey(Path secrets) throws IOException {
        Path file = secrets.resolve(StateFolder.SIGNING_KEY);
        if (!Files.exists(file)) {
            byte[] fresh = new byte[BYTES];
            new SecureRandom().nextBytes(fresh);
            DurableFiles.replace(file, fresh);
        }
        key = Files.readAllBytes(file);
        if (key.length != BYTES) {
            throw Refusal.invalid(file + " is damaged: a key has " + BYTES + " bytes, and this has " + key.length);
        }
    }

    TokenSigner signer(InstantSource clock) {
        return new TokenSigner(key, clock);
    }

    /** What {@code sha256sum} prints for its file. */
    public String fingerprint() {
        return Digests.sha256(key);
    }
}
