package pintail.jobdriver.text;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import pintail.protocol.Texts;

/** Pieces of one-line messages. */
public final class Reasons {
    private Reasons() {}

    /** Keeps the start of a long text and more of its end, where programs name the cause. */
    public static String quote(String text, int most) {
        String line = Texts.oneLine(text);
        if (line.codePointCount(0, line.length()) <= most) {
            return line;
        }
        return line.substring(0, line.offsetByCodePoints(0, most / 4)) + " ... "
                + line.substring(line.offsetByCodePoints(line.length(), -most * 3 / 4));
    }

    /** {@code what}, followed by the gist of a program's stderr if it wrote any. */
    public static String withStderr(String what, String stderr) {
        return stderr.isBlank() ? what : what + ": " + quote(stderr, 300);
    }

    /** The JDK gives only the path for the commonest failures. */
    public static String of(IOException failure) {
        String message = requireNonNullElse(failure.getMessage(), failure.toString());
        if (failure instanceof FileSystemException file && file.getReason() == null) {
            if (failure instanceof NoSuchFileException) {
                message += ": no such file or folder";
            } else if (failure instanceof AccessDeniedException) {
                message += ": permission denied";
            } else if (failure instanceof FileAlreadyExistsException) {
                message += ": a file of that name is in the way";
            }
        }
        return Texts.oneLine(message);
    }
}
