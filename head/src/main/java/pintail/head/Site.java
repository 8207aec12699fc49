package pintail.head;

import org.jspecify.annotations.Nullable;
import pintail.head.tls.Exposure;
import pintail.protocol.state.HeadPorts;

/** All that a head has before it has the store. */
record Site(
        Home home,
        Exposure exposure,
        HeadPorts ports,
        Door door,
        @Nullable ExternalBroker external) {}
