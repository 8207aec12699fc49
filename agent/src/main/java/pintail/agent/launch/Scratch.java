package pintail.agent.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.ShareId;
import pintail.protocol.files.IoFailures;

/**
 * A share's scratch folder. enter.sh makes it as the user, and it is removed as the user too.
 *
 * @param asUser the words that run a command as the folder's owner
 */
public record Scratch(String folder, List<String> asUser) {
    private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);

    /** Some programs, such as Go's, leave folders that even their owner must open up first. */
    private static final String REMOVE = """
            rm -rf --one-file-system -- "$1" && exit
            find "$1" -xdev -type d ! -perm -700 -exec chmod u+rwx {} ';'
            rm -rf --one-file-system -- "$1"
            """;

    /** Where scratch folders are made. */
    public static Path parent() {
        return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    }

    /** No one can guess the name, and so take it first. */
    static Scratch of(ShareId share, List<String> asUser) {
        return new Scratch(
                parent().resolve("ducc-scratch-" + share + "-" + UUID.randomUUID())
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
