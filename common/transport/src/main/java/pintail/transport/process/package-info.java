/**
 * Reads Linux processes from /proc, and tracks and signals trees of them. Start with
 * {@link pintail.transport.process.ProcessId} and {@link pintail.transport.process.ProcessTree}.
 */
package pintail.transport.process;
