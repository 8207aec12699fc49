package pintail.head;

import org.jspecify.annotations.Nullable;
import pintail.head.tls.ListenerTlsConfig;
import pintail.protocol.state.HeadPorts;

/** All that a head has before it has the store. */
record HeadEnvironment(
        HeadStateDir stateDir,
        ListenerTlsConfig tlsConfig,
        HeadPorts ports,
        LocalAuthSocket authSocket,
        @Nullable ExternalBroker external) {}
