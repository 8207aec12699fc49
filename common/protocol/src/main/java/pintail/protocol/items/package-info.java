/**
 * The messages between a job's driver and its job processes, which lease items and report their results. Start with
 * {@link pintail.protocol.items.LeaseGrant} and {@link pintail.protocol.items.ProcessReport}.
 */
package pintail.protocol.items;
