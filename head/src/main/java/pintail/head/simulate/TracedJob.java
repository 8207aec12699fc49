package pintail.head.simulate;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import pintail.protocol.UserName;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.Refusal;

/**
 * One job of a trace.
 *
 * @param origin where the trace has it, for messages
 * @param options as a submission's JSON has them
 */
record TracedJob(
        String origin, UserName user, long submittedMillis, Map<WorkOption, String> options, List<Long> itemMillis) {
    TracedJob without(Set<WorkOption> dropped) {
        Map<WorkOption, String> kept = new TreeMap<>(options);
        kept.keySet().removeAll(dropped);
        return new TracedJob(origin, user, submittedMillis, kept, itemMillis);
    }

    /** Puts {@code origin} before whatever {@code reading} refuses. */
    static <T> T withOrigin(String origin, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Refusal refusal) {
            throw Refusal.invalid(origin + ": " + refusal.getMessage());
        }
    }
}
