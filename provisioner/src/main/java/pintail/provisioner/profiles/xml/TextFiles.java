package pintail.provisioner.profiles.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;

/** Reads the files of a profile. */
public final class TextFiles {
    public static final int MOST_BYTES = 4 << 20;
    private static final Pattern DECLARED_ENCODING =
            Pattern.compile("<\\?xml[^>]{0,80}\\sencoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

    private TextFiles() {}

    /** In UTF-8 or the encoding that an XML declaration names. Lines end in a line feed. */
    public static String read(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MOST_BYTES + 1);
        } catch (NoSuchFileException missing) {
            throw Refusal.invalid(file + ": no such file");
        } catch (AccessDeniedException closed) {
            throw Refusal.invalid(file + ": permission denied");
        } catch (IOException failure) {
            throw Refusal.invalid(file + ": " + failure.getMessage());
        }
        if (bytes.length > MOST_BYTES) {
            throw Refusal.invalid(file + " is larger than 4M");
        }
        String text = new String(bytes, UTF_8);
        Matcher declared = DECLARED_ENCODING.matcher(text);
        if (declared.lookingAt()) {
            if (!Charset.isSupported(declared.group(1))) {
                throw new Place(file, 1).fault("unknown encoding " + declared.group(1));
            }
            text = new String(bytes, Charset.forName(declared.group(1)));
        }
        text = Texts.withoutByteOrderMark(text).replace("\r\n", "\n").replace('\r', '\n');
        int bad = text.replace('\0', '\uFFFD').indexOf('\uFFFD');
        if (bad >= 0) {
            throw new Place(file, 1 + lineEnds(text, 0, bad)).fault("this is not UTF-8 text");
        }
        return text;
    }

    static int lineEnds(String text, int from, int to) {
        return (int) text.substring(from, to).chars().filter(c -> c == '\n').count();
    }
}
