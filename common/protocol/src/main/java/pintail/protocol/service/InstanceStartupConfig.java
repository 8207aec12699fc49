package pintail.protocol.service;

import pintail.protocol.BrokerAccess;
import pintail.protocol.ShareId;
import pintail.protocol.work.UserContext;

/**
 * The configuration that an instance's sidecar reads from its stdin. Its own JVM runs without the user's environment,
 * which is for its children.
 */
public record InstanceStartupConfig(ShareId share, BrokerAccess broker, UserContext context, InstanceSpec spec) {}
