package org.apache.uima.ducc.cli;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.uima.ducc.common.IServiceStatistics;
import org.apache.uima.ducc.common.utils.DuccLogger;
import org.jspecify.annotations.Nullable;

/** What a service's pinger extends. The members have DUCC's names and types, so that compiled pingers link. */
public abstract class AServicePing {
    protected int failure_max = 3;

    /** In minutes. */
    protected int failure_window_period = 30;

    /** Like the next three, for a subclass's own count of failures: one slot for each ping within the window. */
    protected int failure_window_size = 30;

    protected int[] failure_window = new int[0];
    protected int failure_cursor;
    protected int total_failures;

    /** Milliseconds between pings. */
    protected int monitor_rate = 1;

    protected boolean autostart_enabled;
    protected long last_use;
    protected boolean log_enabled;
    protected long service_id;
    protected @Nullable Map<String, Object> smState;
    protected @Nullable Map<String, Object> initializationState;
    protected @Nullable DuccLogger duccLogger = DuccLogger.getLogger(getClass());

    public abstract void init(@Nullable String arguments, String endpoint) throws Exception;

    public abstract IServiceStatistics getStatistics();

    public abstract void stop();

    /** Fills the fields, and then calls {@link #init(String, String)}. */
    public void init(@Nullable String arguments, String endpoint, Map<String, Object> state) throws Exception {
        initializationState = state;
        service_id = (Long) requireNonNull(state.get("service-id"));
        last_use = (Long) requireNonNull(state.get("last-use"));
        log_enabled = Boolean.TRUE.equals(state.get("do-log"));
        autostart_enabled = Boolean.TRUE.equals(state.get("autostart-enabled"));
        monitor_rate = (Integer) requireNonNull(state.get("monitor-rate"));
        failure_max = (Integer) requireNonNull(state.get("failure-max"));
        failure_window_period = (Integer) requireNonNull(state.get("failure-window"));
        long pings = TimeUnit.MINUTES.toMillis(failure_window_period) / monitor_rate;
        failure_window_size = (int) Math.max(1, Math.min(pings, 100_000));
        failure_window = new int[failure_window_size];
        init(arguments, endpoint);
    }

    /** Called before each ping. */
    public void setSmState(Map<String, Object> state) {
        smState = state;
    }

    /**
     * Work ids as {@code Long[]} under {@code all-instances}, {@code active-instances} and {@code references}, a
     * Boolean under {@code autostart-enabled}, and an Integer under {@code run-failures}.
     */
    public @Nullable Map<String, Object> getSmState() {
        return smState;
    }

    /** How many more instances to start. */
    public int getAdditions() {
        return 0;
    }

    /** Instances to stop. Only their number counts. */
    public Long @Nullable [] getDeletions() {
        return null;
    }

    /** Changes the service's start mode. */
    public boolean isAutostart() {
        return smState == null ? autostart_enabled : Boolean.TRUE.equals(smState.get("autostart-enabled"));
    }

    /**
     * When a client that is no work of the cluster's last used it, in milliseconds since 1970. Its linger starts then.
     */
    public long getLastUse() {
        return 0;
    }

    /** Disables the service, even before its own limits do. */
    public boolean isExcessiveFailures() {
        return smState != null && (Integer) smState.getOrDefault("run-failures", 0) >= failure_max;
    }

    public void setLogger(@Nullable DuccLogger logger) {
        duccLogger = logger;
    }

    public void doLog(String method, Object... words) {
        if (log_enabled) {
            (duccLogger == null ? DuccLogger.getLogger(getClass()) : duccLogger).info(method, null, words);
        }
    }
}
