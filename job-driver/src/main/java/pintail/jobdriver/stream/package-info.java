/**
 * Feeds items as JSON lines to a user's long-running program, and reads its answers. Start with {@link StreamPipeline}.
 */
package pintail.jobdriver.stream;
