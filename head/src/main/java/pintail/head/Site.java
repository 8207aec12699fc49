package pintail.head;

import org.jspecify.annotations.Nullable;
import pintail.head.tls.Exposure;

/** All that a head has before it has the store. */
record Site(
        Home home,
        Exposure exposure,
        Ports ports,
        Door door,
        @Nullable ExternalBroker external) {}
