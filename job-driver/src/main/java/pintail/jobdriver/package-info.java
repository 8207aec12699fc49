/** The main class of the runner, the one JVM on a node that does Pintail's part of all of a user's jobs and services. */
package pintail.jobdriver;
