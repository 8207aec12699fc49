package pintail.protocol.api;

/** The request headers that are Pintail's own. */
public final class Headers {
    /** Names the user for whom an administrator makes the request. */
    public static final String ACT_AS = "Ducc-Act-As";

    /** Shows that a request with a session's cookie comes from the console's own pages. */
    public static final String SESSION_KEY = "Ducc-Session-Key";

    private Headers() {}
}
