package pintail.logfolder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.FolderProof;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes a {@link FolderProof} where work is submitted, and checks it on a node. The agent's enter.sh has the same
 * check, and the agent's {@code LogFolderRulesTest} holds both to the same cases.
 */
public final class FolderProofs {
    private FolderProofs() {}

    /**
     * Writes the JSON without reflection, which is slow to start. {@code logParent} is null where only the head knows
     * it.
     */
    public static ObjectNode take(Path workingFolder, @Nullable Path logParent) {
        ObjectNode proof = JsonNodeFactory.instance.objectNode().put("taken_millis", System.currentTimeMillis());
        add(proof, "working", workingFolder);
        if (logParent != null) {
            add(proof, "logs", logParent);
        }
        return proof;
    }

    private static void add(ObjectNode proof, String key, Path folder) {
        ArrayNode inodes = proof.arrayNode();
        Object device = null;
        for (Path step = folder; step != null; step = step.getParent()) {
            try {
                Map<String, Object> seen = Files.readAttributes(step, "unix:dev,ino");
                if (device != null && !device.equals(seen.get("dev"))) {
                    break;
                }
                device = seen.get("dev");
                inodes.add(Long.toUnsignedString((Long) requireNonNull(seen.get("ino"))));
            } catch (IOException notMadeYet) {
                inodes.add(FolderProof.ABSENT);
            }
        }
        proof.putObject(key).put("path", folder.toString()).set("inodes", inodes);
    }

    /** Whether this node sees the folder that the submitter saw. */
    public static boolean matches(FolderProof.Folder seen, long takenMillis) throws IOException {
        Path step = Path.of(seen.path());
        Path below = null;
        for (String inode : seen.inodes()) {
            if (step != null && !inode.equals(FolderProof.ABSENT)) {
                if (Files.exists(step)
                        && Long.toUnsignedString((Long) Files.getAttribute(step, "unix:ino"))
                                .equals(inode)) {
                    if (below == null || replacedSince(takenMillis, step.resolve("."), below)) {
                        return true;
                    }
                    break;
                }
                below = step;
            }
            step = step == null ? null : step.getParent();
        }
        Path nearest = Path.of(seen.path());
        while (!Files.exists(nearest)) {
            nearest = requireNonNull(nearest.getParent());
        }
        return FolderProof.UNNUMBERED_TYPES.stream()
                .anyMatch(Files.getFileStore(nearest).type()::startsWith);
    }

    /** Whether an entry of a folder was removed or replaced, which a mount that hides it is not. */
    private static boolean replacedSince(long millis, Path folder, Path entry) throws IOException {
        return changedSince(millis, folder)
                && (Files.notExists(entry, NOFOLLOW_LINKS)
                        || (changedSince(millis, entry)
                                && Files.getAttribute(entry, "unix:dev", NOFOLLOW_LINKS)
                                        .equals(Files.getAttribute(folder, "unix:dev"))));
    }

    private static boolean changedSince(long millis, Path path) throws IOException {
        return ((FileTime) Files.getAttribute(path, "unix:ctime", NOFOLLOW_LINKS)).toMillis() >= millis;
    }
}
