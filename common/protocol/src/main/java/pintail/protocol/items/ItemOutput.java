package pintail.protocol.items;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/**
 * An item's output in UTF-8: text, or one JSON value. It travels in base64, so that its size in a message and in the
 * heap does not depend on what it holds.
 */
public record ItemOutput(boolean json, String base64) {
    public static final int MAX_BYTES = 1 << 20;

    public static ItemOutput ofText(byte[] utf8) {
        return new ItemOutput(false, Base64.getEncoder().encodeToString(utf8));
    }

    public static ItemOutput ofJson(byte[] utf8) {
        return new ItemOutput(true, Base64.getEncoder().encodeToString(utf8));
    }

    public String decode() {
        return new String(Base64.getDecoder().decode(base64), UTF_8);
    }
}
