/**
 * The adapter that runs UIMA code and pingers in a user's own JVM, and talks to Pintail's over pipes. It is Java 8 and
 * uses no library. Start with {@link pintail.uima.Main}.
 */
package pintail.uima;
