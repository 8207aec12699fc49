package pintail.provisioner.profiles.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;
import org.apache.commons.io.input.XmlStreamReaderException;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Reads the files of a profile. Their lines come to end in a line feed. */
public final class ProfileFiles {
    public static final int MAX_BYTES = 4 << 20;

    private ProfileFiles() {}

    public static String read(Path file) {
        return checked(file, Texts.withoutByteOrderMark(new String(bytesOf(file), UTF_8)), UTF_8.name());
    }

    /** The parser cannot be given the bytes, since {@link EntityMarks} needs the text first. */
    public static String readXml(Path file) {
        try (XmlStreamReader xml = XmlStreamReader.builder()
                .setInputStream(new ByteArrayInputStream(bytesOf(file)))
                .setLenient(false)
                .get()) {
            return checked(file, IOUtils.toString(xml), xml.getEncoding());
        } catch (XmlStreamReaderException clash) {
            throw new SourceLocation(file, 1)
                    .fault("the file is not saved in the encoding that it declares, " + clash.getXmlEncoding());
        } catch (UnsupportedEncodingException unknown) {
            throw new SourceLocation(file, 1).fault("unknown encoding " + unknown.getMessage());
        } catch (IOException malformed) {
            throw new SourceLocation(file, 1).fault("malformed XML: " + malformed.getMessage());
        }
    }

    private static byte[] bytesOf(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException missing) {
            throw Refusal.invalid(file + ": no such file");
        } catch (AccessDeniedException closed) {
            throw Refusal.invalid(file + ": permission denied");
        } catch (IOException failure) {
            throw Refusal.invalid(file + ": " + failure.getMessage());
        }
        if (bytes.length > MAX_BYTES) {
            throw Refusal.invalid(file + " is larger than 4M");
        }
        return bytes;
    }

    private static String checked(Path file, String decoded, String encoding) {
        String text = decoded.replace("\r\n", "\n").replace('\r', '\n');
        int bad = text.replace('\0', '\uFFFD').indexOf('\uFFFD');
        if (bad >= 0) {
            throw new SourceLocation(file, 1 + lineEnds(text, 0, bad)).fault("this is not " + encoding + " text");
        }
        return text;
    }

    static int lineEnds(String text, int from, int to) {
        return (int) text.substring(from, to).chars().filter(c -> c == '\n').count();
    }
}
