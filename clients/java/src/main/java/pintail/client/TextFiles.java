package pintail.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Sizes;

/** Reads a UTF-8 file that people edit, with a size limit and without any byte order mark. */
public final class TextFiles {
    private static final long MAX_BYTES = 4 * Sizes.MIB;

    private TextFiles() {}

    public static String read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw Failure.failed(file + " is a folder, not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((int) MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw Failure.failed(file + " is over the limit of " + Sizes.format(MAX_BYTES));
            }
            return Texts.withoutByteOrderMark(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException notUtf8) {
            throw Failure.failed(file + " is not UTF-8 text: save it in that encoding");
        }
    }
}
