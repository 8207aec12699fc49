package pintail.protocol.api;

/**
 * The time spent in one component of a UIMA pipeline, over the items that are done. Times are in milliseconds,
 * {@code percent} of all components'.
 */
public record ComponentTiming(
        String name, long total, double percent, double average, long least, long most, long tasks) {}
