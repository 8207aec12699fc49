package pintail.transport.socket;

/** The transport context of a login that a {@link SelectorServer} hands to the broker. */
public interface LoginListener {
    /** Until this, the connection may send only small packets, and for a limited time. */
    void loginAccepted();
}
