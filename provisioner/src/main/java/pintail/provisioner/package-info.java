/**
 * Installs bare machines as nodes, as Rocks does: a node database, kickstarts made from profiles, and network boot.
 * Start with {@link Provisioner}.
 */
package pintail.provisioner;
