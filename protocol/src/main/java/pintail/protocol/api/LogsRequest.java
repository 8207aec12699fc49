package pintail.protocol.api;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /api/v1/work/{id}/logs}: how much of each file the caller has already. */
public record LogsRequest(@Nullable SortedMap<String, Long> offsets) {}
