package pintail.protocol.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Required;

/**
 * The body of {@code POST /api/v1/pools/import}.
 *
 * @param text YuniKorn's queues.yaml, or a ConfigMap that holds it
 * @param environment where a legacy tree moves to
 * @param service whose base pool takes the queues that move
 * @param services another service for some of those queues, by the queue's name
 */
public record PoolImport(
        @Required @Nullable String text,
        @Nullable String partition,
        @Nullable String environment,
        @Nullable String service,
        @Nullable Map<String, String> services,
        boolean dryRun) {

    /** What was done, or in a dry run what would be. */
    public record Report(boolean dryRun, List<Entry> pools, List<String> warnings) {}

    /** {@code queue} is the pool's path in the file, or null if the layout called for it. */
    public record Entry(PoolPath path, @Nullable String queue, boolean created, Quota quota, Quota guarantee) {}
}
