package pintail.resourcemanager.view;

import org.jspecify.annotations.Nullable;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;

/**
 * What one runnable work wants.
 *
 * @param each the resources of one process
 * @param driver the driver share that it must get along with its first processes, if it has none
 */
public record Demand(
        WorkId work,
        UserName user,
        Resources each,
        Appetite appetite,
        boolean preemptable,
        @Nullable Resources driver) {

    /**
     * How many processes it wants.
     *
     * @param least how many processes it needs before it starts at all
     * @param most how many it could use now
     * @param mayGrow whether it may soon want more, so that idle processes are worth keeping
     */
    public record Appetite(int least, int most, boolean mayGrow) {}
}
