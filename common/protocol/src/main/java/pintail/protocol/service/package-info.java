/**
 * The names, states and health checks of services, and the messages between the head and an instance's sidecar. Start
 * with {@link pintail.protocol.service.InstanceSpec}.
 */
package pintail.protocol.service;
