package pintail.jobdriver.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A file for an item's stdout, which appears under its name only when it is whole. The drafts of an item's runs share
 * a folder beside it, so a run finds what killed ones have left without listing the other outputs.
 */
final class OutputFile implements Closeable {
    private final Path target;
    private final Path drafts;
    private final Path draft;
    private @Nullable FileChannel held;

    /** {@code item} tells the item from any other that may write in the same folder. Later runs have higher leases. */
    OutputFile(Path target, String item, long lease) throws IOException {
        if (Files.isDirectory(target)) {
            throw new IOException(target + " is a folder");
        }
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        this.target = target;
        drafts = folder.resolve(".ducc-" + item + ".tmp");
        draft = drafts.resolve(HexFormat.of().toHexDigits(lease));
        createDraft();
        for (File other : requireNonNullElse(drafts.toFile().listFiles(), new File[0])) {
            if (other.toPath().compareTo(draft) < 0) {
                var unused = other.delete();
            }
        }
    }

    private void createDraft() throws IOException {
        try {
            Files.createDirectories(drafts);
            Files.write(draft, new byte[0]);
        } catch (NoSuchFileException removedByAnEndingRun) {
            Files.createDirectories(drafts);
            Files.write(draft, new byte[0]);
        }
    }

    ProcessBuilder.Redirect redirect() {
        return ProcessBuilder.Redirect.appendTo(draft.toFile());
    }

    /** Call it once the command has the draft open. A later run may then take the draft's name, but not its content. */
    void hold() {
        try {
            held = FileChannel.open(draft);
        } catch (IOException leftForTheCommit) {
            held = null;
        }
    }

    void commit() throws IOException {
        try {
            publish();
        } catch (NoSuchFileException cleared) {
            if (held == null) {
                throw cleared;
            }
            createDraft();
            try (OutputStream copy = Files.newOutputStream(draft)) {
                Channels.newInputStream(held).transferTo(copy);
            }
            publish();
        }
    }

    /** The file is synced first, as the result that names it will be. */
    private void publish() throws IOException {
        try (FileChannel content = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            content.force(false);
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The folder stays if another run has a draft in it. */
    @Override
    public void close() throws IOException {
        if (held != null) {
            held.close();
        }
        Files.deleteIfExists(draft);
        var unused = drafts.toFile().delete();
    }
}
