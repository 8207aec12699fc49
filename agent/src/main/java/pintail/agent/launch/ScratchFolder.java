package pintail.agent.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.ShareId;
import pintail.protocol.files.IoFailures;
import pintail.protocol.node.AgentConfig;

/**
 * A share's scratch folder. enter.sh makes it as the user, and it is removed as the user too.
 *
 * @param asUser the words that run a command as the folder's owner
 */
public record ScratchFolder(String folder, List<String> asUser) {
    private static final Logger LOG = LoggerFactory.getLogger(ScratchFolder.class);

    private static final List<Path> DEFAULT_PARENTS = List.of(Path.of("/var/tmp"), Path.of("/tmp"));

    /** Some programs, such as Go's, leave folders that even their owner must open up first. */
    private static final String REMOVE = """
            rm -rf --one-file-system -- "$1" && exit
            find "$1" -xdev -type d ! -perm -700 -exec chmod u+rwx {} ';'
            rm -rf --one-file-system -- "$1"
            """;

    /**
     * Where scratch folders are made: in the configured folder, or else in the first of the usual ones that is on a
     * disk.
     */
    public static Path parent(AgentConfig config) throws IOException {
        if (!config.scratch().isEmpty()) {
            Path configured = Path.of(config.scratch());
            if (!isUsable(configured)) {
                throw new IOException("the scratch folder " + configured + " does not exist, or cannot be written");
            }
            return configured;
        }
        List<Path> usable =
                DEFAULT_PARENTS.stream().filter(ScratchFolder::isUsable).toList();
        for (Path folder : usable) {
            if (!isInMemory(folder)) {
                return folder;
            }
        }
        return usable.isEmpty() ? DEFAULT_PARENTS.get(0) : usable.get(0);
    }

    private static boolean isUsable(Path folder) {
        return Files.isDirectory(folder) && Files.isWritable(folder);
    }

    /** Files there are charged to the memory of the share that writes them. */
    public static boolean isInMemory(Path folder) {
        try {
            return List.of("tmpfs", "ramfs").contains(Files.getFileStore(folder).type());
        } catch (IOException unlisted) {
            return false;
        }
    }

    /** No one can guess the name, and so take it first. */
    static ScratchFolder of(Path parent, ShareId share, List<String> asUser) {
        return new ScratchFolder(
                parent.resolve("ducc-scratch-" + share + "-" + UUID.randomUUID())
                        .toString(),
                asUser);
    }

    public void remove() throws InterruptedException {
        try {
            if (!new UserScript(asUser, REMOVE).succeeds(folder)) {
                LOG.warn("{} is still being removed, or its owner cannot remove all of it", folder);
            }
        } catch (IOException failure) {
            LOG.warn("Cannot remove {}: {}", folder, IoFailures.reason(failure));
        }
    }
}
