package pintail.client;

import pintail.protocol.Secret;
import pintail.protocol.Trust;

/** The head's URL, the caller's token and the certificate to trust. */
public record Credentials(String url, Secret token, Trust trust) {}
