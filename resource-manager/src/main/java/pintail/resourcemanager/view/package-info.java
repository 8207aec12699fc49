/**
 * The scheduler's input, {@link pintail.resourcemanager.view.ClusterView}, and its output, {@link
 * pintail.resourcemanager.view.Plan}.
 */
package pintail.resourcemanager.view;
