package pintail.orchestrator.access;

/**
 * A request, as the audit log knows it.
 *
 * @param line its method and path
 * @param repetitive whether it changes nothing in the cluster, so that its repeats are one entry
 */
public record AuditedRequest(String line, boolean repetitive) {
    public static final AuditedRequest NONE = new AuditedRequest("", false);
}
