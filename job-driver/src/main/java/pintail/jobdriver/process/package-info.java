/**
 * A job process's side of the protocol with its driver: the items that it has leased, and the results that it has yet
 * to deliver. Start with {@link JobProcessLeases}.
 */
package pintail.jobdriver.process;
