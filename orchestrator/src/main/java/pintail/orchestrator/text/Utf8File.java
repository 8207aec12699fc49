package pintail.orchestrator.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/**
 * Reads a file that a person has saved, as strict UTF-8. Another encoding is refused, since it would garble names
 * unnoticed.
 */
public final class Utf8File {
    private Utf8File() {}

    public static String of(String name, byte[] bytes) {
        try {
            return Texts.withoutByteOrderMark(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException otherEncoding) {
            throw Refusal.invalid(name + " is not UTF-8 text: save it as UTF-8");
        }
    }

    /** Empty if there is no such file. */
    public static String orEmpty(Path file) throws IOException {
        return Files.exists(file) ? of(file.toString(), Files.readAllBytes(file)) : "";
    }
}
