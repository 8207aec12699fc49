package pintail.launcher.daemons;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import pintail.cli.shell.Folders;
import pintail.protocol.state.StateFolder;

/** Lets one command at a time start or stop the daemons of a state folder. */
record CommandLock(Path folder) {
    /** Waits for any other {@code up} or {@code down}. Empty if that one removed the folder. */
    Optional<FileChannel> take() throws IOException {
        try {
            FileChannel channel = FileChannel.open(
                    file(), Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE), PrivateFiles.OWNER_ONLY);
            Object opened = fileKey();
            channel.lock();
            if (Files.exists(file()) && opened.equals(fileKey())) {
                return Optional.of(channel);
            }
            channel.close();
            return Optional.empty();
        } catch (NoSuchFileException removed) {
            return Optional.empty();
        }
    }

    FileChannel createFolderAndTake() throws IOException {
        while (true) {
            PrivateFiles.createFolder(folder, PrivateFiles.OPEN_FOLDER);
            Optional<FileChannel> lock = take();
            if (lock.isPresent()) {
                return lock.get();
            }
        }
    }

    private Object fileKey() throws IOException {
        return Files.readAttributes(file(), BasicFileAttributes.class).fileKey();
    }

    boolean isAloneInFolder() throws IOException {
        return Folders.list(folder).equals(List.of(file()));
    }

    private Path file() {
        return folder.resolve(StateFolder.COMMAND_LOCK);
    }
}
