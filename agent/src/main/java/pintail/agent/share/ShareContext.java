package pintail.agent.share;

import java.time.Duration;
import pintail.agent.runner.Runners;
import pintail.protocol.NodeName;

/**
 * What the monitors of all of a node's shares have in common.
 *
 * @param killTimeout how long SIGKILL may take before a share is reported as ended without it
 */
record ShareContext(NodeName node, ShareStore store, Runners runners, Duration killTimeout) {}
