package pintail.jobdriver.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import pintail.transport.local.DurableFiles;

/** The first line of a source under {@code --header}, saved in the log folder for job processes and retries. */
public final class HeaderLine {
    private static final String FILE = "items.header";

    private HeaderLine() {}

    public static void save(Path folder, String line) throws IOException {
        DurableFiles.replace(folder.resolve(FILE), line.getBytes(UTF_8));
    }

    /** Empty if the job's items were saved by 0.1.0, which kept no header. */
    public static String read(Path folder) throws IOException {
        return Files.readString(folder.resolve(FILE));
    }

    /** For items that are saved already. {@code from} may be the same folder, and may have no header. */
    public static void carryOver(Path from, Path folder) throws IOException {
        String line;
        try {
            line = read(from);
        } catch (NoSuchFileException neverSaved) {
            line = "";
        }
        save(folder, line);
    }
}
