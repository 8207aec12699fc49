package pintail.protocol.api;

import java.time.Instant;
import pintail.protocol.NodeName;

/** A node's credential in the REST API, without the secret. */
public record CredentialView(NodeName node, boolean trusted, boolean revoked, Instant joined) {
    /** The body of {@code PUT /api/v1/nodes/{name}/trust}. */
    public record Change(boolean trusted) {}
}
