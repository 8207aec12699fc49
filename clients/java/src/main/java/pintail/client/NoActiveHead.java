package pintail.client;

import java.io.IOException;

/** The cluster is there, but none of its heads serves just now. */
public final class NoActiveHead extends IOException {
    private static final long serialVersionUID = 1L;

    NoActiveHead(String reason) {
        super(reason);
    }
}
