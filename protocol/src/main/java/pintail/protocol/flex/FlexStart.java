package pintail.protocol.flex;

import org.jspecify.annotations.Nullable;

/**
 * The request that starts the elastic YARN.
 *
 * @param yaml the text of a file in Myriad's form, which {@code config} overrides
 * @param allowRoot whether it may run as root, although anyone who reaches it can then run code as root
 */
public record FlexStart(@Nullable FlexConfig config, @Nullable String yaml, boolean allowRoot) {
    /** Leaves out the file, which may hold secrets. */
    @Override
    public String toString() {
        return "FlexStart[" + config + "]";
    }
}
