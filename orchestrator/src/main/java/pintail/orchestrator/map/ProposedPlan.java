package pintail.orchestrator.map;

import pintail.resourcemanager.view.Plan;

/**
 * A plan on its way to the writer.
 *
 * @param loadedAt the {@link OrMap#loadedAt} of the map that it was made for
 */
public record ProposedPlan(Plan plan, long loadedAt) {}
