package pintail.webserver.console;

import org.jspecify.annotations.Nullable;

/**
 * A pool's use of one resource, which is drawn as a bar.
 *
 * @param ceiling its quota, or else the nearest one above it
 */
public record Gauge(
        String resource,
        long use,
        @Nullable Long guarantee,
        @Nullable Long quota,
        long ceiling) {}
