package pintail.protocol.files;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import pintail.protocol.text.Texts;

/** Describes an {@link IOException} in one line. */
public final class IoFailures {
    private IoFailures() {}

    /** The JDK gives only the path for the commonest failures. */
    public static String reason(IOException failure) {
        String message = requireNonNullElse(
                failure.getMessage(), failure instanceof EOFException ? "the data is cut short" : failure.toString());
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
