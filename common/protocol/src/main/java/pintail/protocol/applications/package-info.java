/**
 * The REST messages of applications, whose masters ask for containers as in YARN. Start with
 * {@link pintail.protocol.applications.Master}.
 */
package pintail.protocol.applications;
