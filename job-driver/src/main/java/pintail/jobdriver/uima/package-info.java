/**
 * Runs a UIMA job's collection reader, error handler and pipelines in the user's own JVMs. Start with {@link
 * JobProcessUserJvm}.
 */
package pintail.jobdriver.uima;
