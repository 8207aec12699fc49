package pintail.protocol.api;

import java.time.Instant;
import pintail.protocol.Secret;
import pintail.protocol.UserName;

/** What the peer-credential socket writes to whoever connects, before it closes the connection. */
public record Admission(String url, UserName user, Secret token, Instant expires) {}
