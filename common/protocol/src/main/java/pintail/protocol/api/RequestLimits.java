package pintail.protocol.api;

/** What the head takes in one request. */
public final class RequestLimits {
    /** In bytes. */
    public static final int MAX_BODY_BYTES = 4 << 20;

    private RequestLimits() {}
}
