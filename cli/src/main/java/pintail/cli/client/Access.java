package pintail.cli.client;

import pintail.protocol.Trust;
import pintail.protocol.Secret;

/** Where the head listens, and what proves who the caller is. */
public record Access(String url, Secret token, Trust trust) {}
