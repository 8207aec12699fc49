/** The messages between an agent and its runners, each a line of JSON. Start with {@link ToRunner}. */
package pintail.protocol.runner;
