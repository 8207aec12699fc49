package pintail.orchestrator.access;

/**
 * The HTTP request that an audit entry is about.
 *
 * @param line its method and path
 * @param repetitive whether it changes nothing in the cluster, so that its repeats are one entry
 */
public record AuditedRequest(String line, boolean repetitive) {
    public static final AuditedRequest NONE = new AuditedRequest("", false);
}
