package pintail.protocol.api;

import org.jspecify.annotations.Nullable;

/** The body of {@code PUT /api/v1/nodes/{name}/drain}. {@code deadline} is a duration from now, such as {@code 10m}. */
public record DrainOrder(@Nullable String reason, @Nullable String deadline, boolean evict) {}
