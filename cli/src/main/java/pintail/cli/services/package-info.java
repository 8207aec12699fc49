/** {@code ducc service} and its verbs. Start with {@link pintail.cli.services.ServiceCommand}. */
package pintail.cli.services;
