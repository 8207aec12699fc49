package pintail.protocol.api;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code PATCH /api/v1/nodes/{name}}. It overrides what the node's agent reports.
 *
 * @param attributes an empty value takes an override back
 * @param resources amounts as users write them, such as {@code 10} or {@code 500G}; empty takes an override back
 */
public record NodeChange(
        @Nullable SortedMap<String, String> attributes,
        @Nullable SortedMap<String, String> resources) {}
