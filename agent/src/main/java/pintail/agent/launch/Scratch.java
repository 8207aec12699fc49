package pintail.agent.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.agent.process.KernelFiles;
import pintail.protocol.ShareId;

/**
 * A share's scratch folder. enter.sh makes it as the user, and it is removed as the user too, so nothing that they put
 * in it can mislead root.
 *
 * @param asUser the words that run a command as the folder's owner
 */
public record Scratch(String folder, List<String> asUser) {
    private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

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

    /** A removal that takes long goes on by itself, so that it does not hold up the share's end. */
    public void remove() throws InterruptedException {
        List<String> command = new ArrayList<>(asUser);
        command.addAll(List.of("/bin/sh", "-c", REMOVE, "remove-scratch", folder));
        try {
            Process removal = Privileges.detached(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (!removal.waitFor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.info("{} is still being removed", folder);
            } else if (removal.exitValue() != 0) {
                LOG.warn("Its owner cannot remove all of {}", folder);
            }
        } catch (IOException failure) {
            LOG.warn("Cannot remove {}: {}", folder, KernelFiles.reason(failure));
        }
    }
}
