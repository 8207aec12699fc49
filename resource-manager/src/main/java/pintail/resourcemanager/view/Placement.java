package pintail.resourcemanager.view;

import pintail.protocol.NodeName;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.work.Role;

/**
 * A share as it was granted. It stays charged to its pool, and stays as preemptable as it was, whatever becomes of its
 * work's pool and class.
 */
public record Placement(Role role, NodeName node, Resources resources, PoolPath pool, boolean preemptable) {}
