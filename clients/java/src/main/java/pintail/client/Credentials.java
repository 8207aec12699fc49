package pintail.client;

import pintail.protocol.Secret;
import pintail.protocol.Trust;

/** Where the head listens, and what proves who the caller is. */
public record Credentials(String url, Secret token, Trust trust) {}
