package pintail.protocol.api;

/** The request headers that are Pintail's own. */
public final class Headers {
    /** Names the user for whom an administrator makes the request. */
    public static final String ACT_AS = "Ducc-Act-As";

    private Headers() {}
}
