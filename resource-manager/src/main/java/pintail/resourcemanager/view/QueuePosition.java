package pintail.resourcemanager.view;

import pintail.protocol.PoolPath;

/** Where work stands among other work. The higher {@code priority} goes first among its user's own. */
public record QueuePosition(String schedulingClass, PoolPath pool, int priority) {}
