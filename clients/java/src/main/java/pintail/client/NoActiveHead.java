package pintail.client;

import java.io.IOException;

/** Thrown when the cluster exists but none of its heads is active, as during a failover. */
public final class NoActiveHead extends IOException {
    private static final long serialVersionUID = 1L;

    NoActiveHead(String reason) {
        super(reason);
    }
}
