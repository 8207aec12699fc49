package pintail.webserver;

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
 * Holds each known caller to a rate, with a token bucket. A request that proves no identity counts against nobody,
 * since callers share addresses, and one could then shut the others out.
 */
public final class RequestRates {
    private static final int BURST_SECONDS = 5;
    private static final long BURST_MILLIS = BURST_SECONDS * 1000L;

    /** In thousandths, so that each millisecond pays a whole number back. */
    private static final long REQUEST = 1000;

    /** Only those who have called in the last few seconds. */
    final Map<String, Debt> debts = new HashMap<>();

    private final long perSecond;
    private final InstantSource clock;
    private long sweptAt;

    record Debt(long amount, long at) {}

    public RequestRates(Settings settings, InstantSource clock) {
        this.perSecond = settings.count(Setting.REQUEST_RATE);
        this.clock = clock;
    }

    /** Counts one request of {@code caller}, such as {@code user ann}, or refuses it at no cost to them. */
    public synchronized void admit(String caller) {
        long now = clock.millis();
        if (Math.abs(now - sweptAt) >= BURST_MILLIS) {
            debts.values().removeIf(debt -> owed(debt, now) == 0);
            sweptAt = now;
        }
        long owed = owed(debts.getOrDefault(caller, new Debt(0, now)), now);
        boolean fits = owed + REQUEST <= perSecond * BURST_MILLIS;
        debts.put(caller, new Debt(fits ? owed + REQUEST : owed, now));
        if (!fits) {
            throw tooMany(caller);
        }
    }

    private long owed(Debt debt, long now) {
        long elapsed = Math.min(BURST_MILLIS, Math.max(0, now - debt.at));
        return Math.max(0, debt.amount - elapsed * perSecond);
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
