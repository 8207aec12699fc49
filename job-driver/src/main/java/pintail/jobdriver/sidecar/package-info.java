/**
 * The JVM beside each instance of a service, which starts its program and runs its health checks. Start with {@link
 * ServiceSidecar}.
 */
package pintail.jobdriver.sidecar;
