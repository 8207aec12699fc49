/**
 * The append-only files in a job's log folder that hold its items and results, and from which a new driver resumes.
 * Start with {@link Journal}.
 */
package pintail.jobdriver.journal;
