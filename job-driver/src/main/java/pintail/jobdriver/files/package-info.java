/**
 * Answers the queries by which the head reads logs and results and writes {@code ducc.log} with a user's rights.
 * Start with {@link FileQueryHandler}.
 */
package pintail.jobdriver.files;
