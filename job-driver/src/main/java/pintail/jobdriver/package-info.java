/**
 * The main classes of the four JVMs that run as a user: a job's driver, a job process, a service's sidecar and the file
 * helper. Start with {@link DriverLoop} and {@link JobProcess}.
 */
package pintail.jobdriver;
