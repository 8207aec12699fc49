package pintail.orchestrator.usage;

import java.time.Duration;
import java.util.Arrays;

/** The sizes of bucket, each a multiple of the one before. Times are in milliseconds since 1970, so days are UTC's. */
enum BucketSize {
    SECONDS(Duration.ofSeconds(5), Duration.ofHours(1)),
    MINUTE(Duration.ofMinutes(1), Duration.ofDays(1)),
    HOUR(Duration.ofHours(1), Duration.ofDays(35)),
    DAY(Duration.ofDays(1), Duration.ofMillis(Long.MAX_VALUE));

    private final long width;
    private final long kept;

    BucketSize(Duration width, Duration kept) {
        this.width = width.toMillis();
        this.kept = kept.toMillis();
    }

    /** The finest that reaches back for {@code span}. */
    static BucketSize covering(long span) {
        return Arrays.stream(values())
                .filter(size -> size.kept >= span)
                .findFirst()
                .orElseThrow();
    }

    long width() {
        return width;
    }

    /** Only reports tell users apart, and they need no finer buckets. */
    boolean records(UsageAccount account) {
        return account.user() == null || compareTo(HOUR) >= 0;
    }

    long floor(long time) {
        return time - Math.floorMod(time, width);
    }

    long ceiling(long time) {
        return floor(time + width - 1);
    }

    /** The start of the oldest bucket that is kept. */
    long oldest(long now, Duration maxAge) {
        return floor(now - Math.min(kept, maxAge.toMillis()));
    }
}
