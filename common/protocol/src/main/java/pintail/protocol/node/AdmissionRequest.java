package pintail.protocol.node;

import java.util.UUID;
import pintail.protocol.UserName;

/** An agent's word that {@code user} has opened its socket. The head answers with a {@link ToAgent.Admitted}. */
public record AdmissionRequest(UUID request, UserName user) {}
