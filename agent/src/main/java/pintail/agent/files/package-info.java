/** Passes the head's file queries to the runner of the files' owner. Start with {@link FileQueries}. */
package pintail.agent.files;
