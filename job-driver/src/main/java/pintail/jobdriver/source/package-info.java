/**
 * Reads a job's items from a file, a pattern, a generator or an earlier job, into a spool file in its log folder. Start
 * with {@link Spooler}.
 */
package pintail.jobdriver.source;
