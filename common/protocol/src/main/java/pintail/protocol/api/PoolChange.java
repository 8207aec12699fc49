package pintail.protocol.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /api/v1/pools} and {@code PATCH /api/v1/pools/{path}}. What it leaves out stays as it is.
 *
 * @param path of the pool to create
 * @param quota like {@code guarantee}, amounts as users write them; {@link #NONE} takes a bound away
 * @param validity a duration from the pool's creation; {@code -1} or {@link #NONE} for no end
 * @param users replaces the list; none, or {@code *}, admits everyone whom the parent admits
 * @param userLimits by user or {@code *}; no amounts at all take that user's limit away
 * @param tags an empty value takes a tag away
 * @param order like {@code placement}, may be {@link #INHERIT}
 */
public record PoolChange(
        @Nullable String path,
        @Nullable Map<String, @Nullable String> quota,
        @Nullable Map<String, @Nullable String> guarantee,
        @Nullable String policy,
        @Nullable String validity,
        @Nullable List<@Nullable String> users,
        @Nullable Map<String, @Nullable Map<String, @Nullable String>> userLimits,
        @Nullable Map<String, @Nullable String> tags,
        @Nullable String order,
        @Nullable String placement) {
    public static final String NONE = "none";
    public static final String INHERIT = "inherit";
}
