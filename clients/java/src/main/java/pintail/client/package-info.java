/**
 * A Java client of the REST API, with no terminal or command line in it. Start with {@link pintail.client.WorkApi}, one
 * of the typed groups of routes; {@link pintail.client.Api} sends and retries their requests.
 */
package pintail.client;
