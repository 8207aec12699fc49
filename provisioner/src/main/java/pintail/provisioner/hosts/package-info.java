/**
 * The node database: the machines, their attributes and the lifecycle of their installs. Start with {@link HostTable}.
 */
package pintail.provisioner.hosts;
