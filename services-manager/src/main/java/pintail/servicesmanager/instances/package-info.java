/**
 * Starts, checks, replaces and stops the instances of a service. Start with {@link
 * pintail.servicesmanager.instances.ReplicaController}.
 */
package pintail.servicesmanager.instances;
