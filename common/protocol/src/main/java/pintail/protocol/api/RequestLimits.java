package pintail.protocol.api;

/** The size limit of a REST request. */
public final class RequestLimits {
    /** In bytes. */
    public static final int MAX_BODY_BYTES = 4 << 20;

    private RequestLimits() {}
}
