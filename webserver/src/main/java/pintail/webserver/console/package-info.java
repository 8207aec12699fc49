/**
 * The web console: controllers of its Thymeleaf pages, and the values that those show. Start with {@link
 * pintail.webserver.console.WebConsole}.
 */
package pintail.webserver.console;
