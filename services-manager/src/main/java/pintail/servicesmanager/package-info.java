/**
 * Runs services: long-lived programs that other work depends on. Start with {@link
 * pintail.servicesmanager.ServiceController}, which takes the commands, and then read {@code ServiceReconciler}.
 */
package pintail.servicesmanager;
