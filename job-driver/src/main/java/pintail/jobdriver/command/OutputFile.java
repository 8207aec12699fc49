package pintail.jobdriver.command;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** A file for an item's stdout, which appears under its name only when it is whole. */
final class OutputFile implements Closeable {
    private final Path target;
    private final Path draft;

    /** {@code run} tells this run from any other that may write in the same folder. */
    OutputFile(Path target, String run) throws IOException {
        if (Files.isDirectory(target)) {
            throw new IOException(target + " is a folder");
        }
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        this.target = target;
        draft = Files.write(folder.resolve(".ducc-" + run + ".tmp"), new byte[0]);
    }

    ProcessBuilder.Redirect redirect() {
        return ProcessBuilder.Redirect.appendTo(draft.toFile());
    }

    /** The file is synced first, as the result that names it will be. */
    void commit() throws IOException {
        try (FileChannel content = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            content.force(false);
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(draft);
    }
}
