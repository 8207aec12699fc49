package pintail.orchestrator.map;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.Program;
import pintail.resourcemanager.view.Ask;

/**
 * The part of a share that only a framework has: what it was granted for, and what runs in it.
 *
 * @param ask the key of the ask that it was granted for
 * @param label what everyone sees it as, such as {@code container 7}
 * @param host the number of the share whose limits it raises, if it is a placeholder
 * @param launch null while it is vacant, which its node's agent knows nothing of
 */
public record FrameworkShare(
        String ask,
        Ask.Kind kind,
        String label,
        @Nullable Integer host,
        @JsonProperty("errand") @Nullable FrameworkLaunch launch) {
    public static FrameworkShare granted(Ask ask) {
        return new FrameworkShare(ask.key(), ask.kind(), ask.kind().isOffer() ? "offer" : "vacant", null, null);
    }

    /** A launch can be large and hold secrets, and is of no use once its share has ended. */
    FrameworkShare over() {
        return launch == null
                ? this
                : new FrameworkShare(
                        ask,
                        kind,
                        label,
                        host,
                        new FrameworkLaunch(new Program.Command(List.of()), new TreeMap<>(), List.of()));
    }
}
