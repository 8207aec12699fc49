package pintail.orchestrator.map;

import pintail.resourcemanager.view.Plan;

/**
 * A scheduler's plan that the writer has yet to check and apply.
 *
 * @param loadedAt the {@link OrMap#loadedAt} of the map that it was made for
 */
public record ProposedPlan(Plan plan, long loadedAt) {}
