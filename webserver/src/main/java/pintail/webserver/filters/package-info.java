/**
 * What runs before and after a route: authentication, limits on size and time, and the answers to failures. Start with
 * {@link pintail.webserver.filters.CallerFilter}.
 */
package pintail.webserver.filters;
