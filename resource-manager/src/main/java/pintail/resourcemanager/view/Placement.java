package pintail.resourcemanager.view;

import pintail.protocol.NodeName;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.work.Role;

/**
 * A share as it was granted. It stays as preemptable as it was, whatever an administrator makes of its class.
 */
public record Placement(Role role, NodeName node, Resources resources, PoolPath pool, boolean preemptable) {}
