/**
 * The stored records of services and their instances, with their lifecycles. Start with {@link
 * pintail.servicesmanager.registry.Service}.
 */
package pintail.servicesmanager.registry;
