package pintail.frameworks.mesos;

import java.time.Instant;
import java.util.List;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.units.PortRanges;
import pintail.resourcemanager.view.SchedulerNode;

/**
 * Vacant shares on one node, and some of its machine's ports.
 *
 * @param node as it was when the offer was made
 * @param speculative whether it was won by a guess at what the framework wants
 */
record Offer(
        OfferId id,
        SchedulerNode node,
        List<ShareId> shares,
        Resources resources,
        PortRanges ports,
        Instant made,
        boolean speculative) {}
