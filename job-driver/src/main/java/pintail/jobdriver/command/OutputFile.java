package pintail.jobdriver.command;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;

/**
 * A file for an item's stdout, which appears under its name only when it is whole. The drafts of an item's runs share
 * a folder beside it, so a run finds what killed ones have left without listing the other outputs.
 */
final class OutputFile extends OutputStream {
    private final Path target;
    private final Path drafts;
    private final Path draft;
    private FileChannel content;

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
        content = createDraft();
        for (File other : requireNonNullElse(drafts.toFile().listFiles(), new File[0])) {
            if (other.toPath().compareTo(draft) < 0) {
                var unused = other.delete();
            }
        }
    }

    private FileChannel createDraft() throws IOException {
        try {
            return openDraft();
        } catch (NoSuchFileException removedByAnEndingRun) {
            return openDraft();
        }
    }

    private FileChannel openDraft() throws IOException {
        Files.createDirectories(drafts);
        return FileChannel.open(draft, CREATE, TRUNCATE_EXISTING, READ, WRITE);
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte});
    }

    /** The command's stdout is copied here, so a failed write is seen even if the command would overlook it. */
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            content.write(rest);
        }
    }

    /** A later run may have taken the draft's name, but not its content. */
    void commit() throws IOException {
        try {
            publish();
        } catch (NoSuchFileException cleared) {
            try (FileChannel written = content) {
                content = createDraft();
                Channels.newInputStream(written.position(0)).transferTo(this);
            }
            publish();
        }
    }

    /** The file is synced first, as the result that names it will be. */
    private void publish() throws IOException {
        content.force(false);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes what was not committed. The folder stays if another run has a draft in it. */
    @Override
    public void close() throws IOException {
        content.close();
        Files.deleteIfExists(draft);
        var unused = drafts.toFile().delete();
    }
}
