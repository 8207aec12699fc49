/**
 * The head's HTTP server, whose configuration is {@link pintail.webserver.WebServer}. Its packages depend one way:
 * {@code filters}, {@code console}, {@code routes}, {@code openapi}, {@code http}.
 */
package pintail.webserver;
