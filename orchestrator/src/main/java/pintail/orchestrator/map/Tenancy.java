package pintail.orchestrator.map;

import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.Program;
import pintail.resourcemanager.view.Ask;

/**
 * What a framework makes of one of its shares.
 *
 * @param ask the key of the ask that it was granted for
 * @param label what everyone sees it as, such as {@code container 7}
 * @param host the number of the share whose limits it raises, if it is a placeholder
 * @param errand null while it is vacant, which its node's agent knows nothing of
 */
public record Tenancy(
        String ask,
        Ask.Kind kind,
        String label,
        @Nullable Integer host,
        @Nullable Errand errand) {
    public static Tenancy granted(Ask ask) {
        return new Tenancy(ask.key(), ask.kind(), ask.kind().isOffer() ? "offer" : "vacant", null, null);
    }

    /** An errand can be large and hold secrets, and is of no use once its share has ended. */
    Tenancy over() {
        return errand == null
                ? this
                : new Tenancy(
                        ask, kind, label, host, new Errand(new Program.Command(List.of()), new TreeMap<>(), List.of()));
    }
}
