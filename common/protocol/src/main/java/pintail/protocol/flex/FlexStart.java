package pintail.protocol.flex;

import org.jspecify.annotations.Nullable;
import pintail.protocol.Required;

/**
 * The request that starts the elastic YARN.
 *
 * @param yaml the text of a file in Myriad's form, which {@code config} overrides
 * @param allowRoot whether it may run as root or as the head's owner, although anyone who reaches it then controls the
 *     cluster
 * @param trustedNetwork the administrator's confirmation that all who can reach its ports may run code as its user
 */
public record FlexStart(
        @Nullable FlexConfig config,
        @Nullable String yaml,
        boolean allowRoot,
        @Required boolean trustedNetwork) {
    /** Leaves out the file, which may hold secrets. */
    @Override
    public String toString() {
        return "FlexStart[" + config + "]";
    }
}
