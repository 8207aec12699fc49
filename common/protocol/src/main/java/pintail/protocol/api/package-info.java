/**
 * The bodies of the REST API's requests and answers, which {@code --json} also prints. Start with
 * {@link pintail.protocol.api.WorkView}.
 */
package pintail.protocol.api;
