package pintail.frameworks.flex;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;

/**
 * An order to the ResourceManager to resize a NodeManager. Containers that no longer fit are killed after {@code
 * timeout}, or never if it is null.
 */
record Resize(HostPort node, YarnResources size, @Nullable Duration timeout) {}
