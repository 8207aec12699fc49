/** Passes the head's file queries to a helper process that runs as the files' owner. Start with {@link FileHelpers}. */
package pintail.agent.files;
