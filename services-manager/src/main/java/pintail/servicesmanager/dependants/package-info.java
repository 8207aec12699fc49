/**
 * Starts, pauses and ends the work that needs services. Start with {@link
 * pintail.servicesmanager.dependants.Dependants}.
 */
package pintail.servicesmanager.dependants;
