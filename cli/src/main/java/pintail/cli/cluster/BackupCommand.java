package pintail.cli.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Api;
import pintail.client.Failure;
import pintail.client.Request;
import pintail.protocol.Json;
import pintail.protocol.state.BackupManifest;
import pintail.protocol.units.Sizes;

/** {@code ducc backup}: downloads a backup from the head. The file appears only once it is complete. */
public final class BackupCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.named("FILE"), List.of(Option.JSON), """
                ducc backup pintail-$(date +%F).zip

                For administrators. FILE holds users' environments, so only you can read it. It appears, or replaces
                an earlier one, only once it is whole. `ducc restore` reads it.
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) throws IOException {
        Path file = caller.folder().resolve(arguments.operands().get(0));
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw Failure.failed(file + " is not a plain file: name the file to write");
        }
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw Failure.failed(folder + " is not a folder that you can write to");
        }
        Path draft = Files.createTempFile(
                folder,
                ".backup",
                ".tmp",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        // Also on Ctrl-C.
        draft.toFile().deleteOnExit();
        Api.of(caller).download(Request.get("/backup"), draft);
        BackupManifest manifest = manifestOf(draft);
        sync(draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(folder);
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(manifest);
        } else {
            caller.terminal()
                    .println("Saved the cluster as of " + manifest.taken().truncatedTo(ChronoUnit.SECONDS) + " in "
                            + file + " (" + Sizes.format(Files.size(file)) + ")");
        }
        return Exit.OK;
    }

    /** The head writes the manifest and the zip's directory last. */
    private static BackupManifest manifestOf(Path draft) throws IOException {
        try (ZipFile zip = new ZipFile(draft.toFile())) {
            ZipEntry entry = zip.getEntry(BackupManifest.ENTRY);
            if (entry == null) {
                throw new ZipException("no manifest");
            }
            return Json.MAPPER.readValue(zip.getInputStream(entry), BackupManifest.class);
        } catch (ZipException cutShort) {
            throw Failure.failed("the head broke the backup off, so nothing was saved: its log has the cause");
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
