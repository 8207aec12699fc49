package pintail.cli.submit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.FolderProof;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Takes a {@link FolderProof}, and writes its JSON without reflection. */
final class FolderProofs {
    private FolderProofs() {}

    /** {@code logParent} is null where only the head knows it. */
    static ObjectNode of(Path workingFolder, @Nullable Path logParent) {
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
}
