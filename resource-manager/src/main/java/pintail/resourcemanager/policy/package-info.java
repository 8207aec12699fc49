/**
 * What administrators set: the classes and pools, and the settings that bear on scheduling.
 */
package pintail.resourcemanager.policy;
