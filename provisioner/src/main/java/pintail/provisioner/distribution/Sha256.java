package pintail.provisioner.distribution;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Checksums, in lower-case hex. */
final class Sha256 {
    private Sha256() {}

    static boolean isOne(String text) {
        return text.matches("[0-9a-f]{64}");
    }

    static String of(byte[] first, byte[] second) {
        MessageDigest digest = digest();
        digest.update(first);
        return HexFormat.of().formatHex(digest.digest(second));
    }

    static String of(Path file, long start) throws IOException {
        MessageDigest digest = digest();
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(start);
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private static MessageDigest digest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
