/**
 * Parsers and formatters of sizes, durations, CPUs, counts and ports, as users write them. Start with
 * {@link pintail.protocol.units.Sizes}.
 */
package pintail.protocol.units;
