/**
 * The messages between the head and a job's driver, and the configuration that a job's JVMs start with. Start with
 * {@link pintail.protocol.job.DriverReport}.
 */
package pintail.protocol.job;
