/** The REST API, with one class for each resource. Start with {@link pintail.webserver.routes.WorkRoutes}. */
package pintail.webserver.routes;
