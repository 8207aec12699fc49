package pintail.head;

import org.jspecify.annotations.Nullable;
import pintail.head.tls.ListenerTlsConfig;
import pintail.protocol.state.HeadPorts;

/** What a head sets up before it opens the store: its state folder, TLS, ports, socket and any external broker. */
record HeadEnvironment(
        HeadStateDir stateDir,
        ListenerTlsConfig tlsConfig,
        HeadPorts ports,
        LocalAuthSocket authSocket,
        @Nullable ExternalBroker external) {}
