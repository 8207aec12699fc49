/**
 * Helpers for users' text, and the exception that rejects bad input. Start with {@link pintail.protocol.text.Refusal}.
 */
package pintail.protocol.text;
