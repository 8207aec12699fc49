/**
 * Hosts outside schedulers on Pintail's shares, with one plugin for each type. Start with {@link
 * pintail.frameworks.FrameworkPlugin}.
 */
package pintail.frameworks;
