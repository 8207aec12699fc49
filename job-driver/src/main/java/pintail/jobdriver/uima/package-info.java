/**
 * Runs a UIMA job's collection reader, error handler and pipelines in the user's own JVMs. Start with {@link
 * WorkerUserJvm}.
 */
package pintail.jobdriver.uima;
