package pintail.protocol.items;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/**
 * An item's output in UTF-8: text, or one JSON value. It travels in base64, so that its size in a message and in the
 * heap does not depend on what it holds.
 */
public record Output(boolean json, String base64) {
    public static final int MOST_BYTES = 1 << 20;

    public static Output ofText(byte[] utf8) {
        return new Output(false, Base64.getEncoder().encodeToString(utf8));
    }

    public static Output ofJson(byte[] utf8) {
        return new Output(true, Base64.getEncoder().encodeToString(utf8));
    }

    public String decode() {
        return new String(Base64.getDecoder().decode(base64), UTF_8);
    }
}
