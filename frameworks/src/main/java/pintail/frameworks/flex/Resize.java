package pintail.frameworks.flex;

import java.time.Duration;
import pintail.protocol.service.HostPort;
import org.jspecify.annotations.Nullable;

/** An order to the ResourceManager. Containers that no longer fit are killed after {@code patience}, or never if it is null. */
record Resize(HostPort node, Size size, @Nullable Duration patience) {}
