package pintail.webserver.http;

import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;

/**
 * Limits each authenticated caller's request rate, with a leaky bucket. A request that proves no identity counts
 * against nobody, since callers share addresses, and one could then shut the others out.
 */
public final class RequestRates {
    private static final int BURST_SECONDS = 5;
    private static final long BURST_MILLIS = BURST_SECONDS * 1000L;

    /** In thousandths, so that a whole number drains each millisecond. */
    private static final long REQUEST = 1000;

    /** Only of those who have called in the last few seconds. */
    final Map<String, Bucket> buckets = new HashMap<>();

    private final long perSecond;
    private final InstantSource clock;
    private long sweptAt;

    record Bucket(long level, long at) {}

    public RequestRates(Settings settings, InstantSource clock) {
        this.perSecond = settings.count(Setting.REQUEST_RATE);
        this.clock = clock;
    }

    /** Counts one request of {@code caller}, such as {@code user ann}, or refuses it at no cost to them. */
    public synchronized void admit(String caller) {
        long now = clock.millis();
        if (Math.abs(now - sweptAt) >= BURST_MILLIS) {
            buckets.values().removeIf(bucket -> levelOf(bucket, now) == 0);
            sweptAt = now;
        }
        long level = levelOf(buckets.getOrDefault(caller, new Bucket(0, now)), now);
        boolean fits = level + REQUEST <= perSecond * BURST_MILLIS;
        buckets.put(caller, new Bucket(fits ? level + REQUEST : level, now));
        if (!fits) {
            throw tooMany(caller);
        }
    }

    private long levelOf(Bucket bucket, long now) {
        long elapsed = Math.min(BURST_MILLIS, Math.max(0, now - bucket.at));
        return Math.max(0, bucket.level - elapsed * perSecond);
    }

    private ErrorResponseException tooMany(String caller) {
        String detail =
                "%s is over the limit of %d requests a second, with bursts of %d (%s): send it again in a second"
                        .formatted(caller, perSecond, perSecond * BURST_SECONDS, Setting.REQUEST_RATE.key());
        var refusal = new ErrorResponseException(
                HttpStatus.TOO_MANY_REQUESTS,
                ProblemDetail.forStatusAndDetail(HttpStatus.TOO_MANY_REQUESTS, detail),
                null);
        refusal.getHeaders().set(HttpHeaders.RETRY_AFTER, "1");
        return refusal;
    }
}
