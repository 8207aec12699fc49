package pintail.agent.share;

import java.time.Duration;
import pintail.protocol.NodeName;

/**
 * What all the shares of a node are watched with.
 *
 * @param killTimeout how long SIGKILL may take before a share is reported as ended without it
 */
record ShareContext(NodeName node, ShareStore store, Duration killTimeout) {}
