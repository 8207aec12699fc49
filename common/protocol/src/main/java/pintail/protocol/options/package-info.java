/**
 * The options of work and of services. Read {@link pintail.protocol.options.WorkOption} first: it is the one table that
 * defines them. {@link pintail.protocol.options.Options} holds those of one request and reads them by type.
 */
package pintail.protocol.options;
