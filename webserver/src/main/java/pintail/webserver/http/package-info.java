/**
 * Helpers that routes, pages and filters share, to read requests and write responses. Start with {@link
 * pintail.webserver.http.Bodies} and {@link pintail.webserver.http.Problem}.
 */
package pintail.webserver.http;
