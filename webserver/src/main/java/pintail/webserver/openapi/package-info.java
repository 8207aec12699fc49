/**
 * Makes the OpenAPI document from the routes' methods and records. Start with {@link
 * pintail.webserver.openapi.ApiDescription}.
 */
package pintail.webserver.openapi;
