package pintail.resourcemanager.view;

import java.util.List;
import pintail.protocol.Resources;
import pintail.protocol.work.Constraint;

/** What one process needs: its resources, on a node that meets every constraint. */
public record ProcessNeeds(Resources each, List<Constraint> constraints) {}
