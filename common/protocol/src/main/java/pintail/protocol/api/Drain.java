package pintail.protocol.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;

/**
 * An administrator's order that takes a node out of service.
 *
 * @param deadline when whatever still runs there is stopped; if null, it may run to its end
 * @param evict whether preemptable processes stop at once, without finishing their items
 */
public record Drain(
        UserName by, String reason, Instant since, @Nullable Instant deadline, boolean evict) {}
