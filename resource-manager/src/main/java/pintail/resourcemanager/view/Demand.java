package pintail.resourcemanager.view;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.work.WorkKind;

/**
 * What one runnable work wants.
 *
 * @param driver the driver share that it must get before or with any more processes, if it has none
 */
public record Demand(
        WorkId work,
        UserName user,
        Standing standing,
        Needs needs,
        Appetite appetite,
        Timing timing,
        @Nullable Resources driver,
        Caution caution) {

    /**
     * How many processes it wants.
     *
     * @param least how many it needs before it starts at all
     * @param usable how many it has items for
     * @param limit the most that its owner allows
     * @param mayGrow whether it may soon have more items, so that idle processes are worth keeping
     */
    public record Appetite(int least, int usable, int limit, boolean mayGrow, Start start) {
        public static final Appetite RESERVATION = new Appetite(1, 1, 1, false, Start.ONCE);

        public int wanted() {
            return Math.min(usable, limit);
        }
    }

    /** How its processes start. */
    public enum Start {
        /** A reservation, which is never stopped and started again. */
        ONCE,
        /** Within seconds, so room is worth clearing and keeping for them while the first ones start. */
        QUICKLY,
        /** After loading something, which may take long or fail. */
        SLOWLY
    }

    /** Its time limit counts from {@code started}. */
    public record Timing(
            @Nullable Instant started, @Nullable Duration limit) {
        public static final Timing OPEN = new Timing(null, null);

        /** The latest that it can end, if it starts no later than {@code now}. */
        public Instant end(Instant now) {
            return limit == null
                    ? Instant.MAX
                    : requireNonNullElse(started, now).plus(limit);
        }
    }

    public boolean isJob() {
        return appetite.start() != Start.ONCE;
    }

    /** Such as {@code job 12}. */
    public String title() {
        return (isJob() ? WorkKind.JOB : WorkKind.RESERVATION) + " " + work;
    }
}
