package pintail.transport.socket;

import java.io.IOException;

/** The transport context of a login that a {@link SelectorServer} hands to the broker. */
public interface LoginListener {
    /** Until this, the connection may send only small packets, and for a limited time. */
    void loginAccepted();

    /** Tells the client why. ActiveMQ would close the socket first, if it has not finished starting the connection. */
    void loginRefused(SecurityException why) throws IOException;
}
