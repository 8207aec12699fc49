package pintail.transport;

import java.io.IOException;
import java.io.UncheckedIOException;
import pintail.protocol.BrokerAccess;
import pintail.protocol.ShareId;
import pintail.protocol.work.Role;

/** Connects the shares of one runner to the broker. */
public final class RunnerLink implements AutoCloseable {
    /** {@code access} has the share's own credential. */
    public ShareLink attach(ShareId share, Role role, BrokerAccess access) {
        try {
            return BrokerLink.open(access);
        } catch (IOException refused) {
            throw new UncheckedIOException(refused);
        }
    }

    @Override
    public void close() {}
}
