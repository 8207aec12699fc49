/** Hosts one user's drivers, job processes and sidecars as threads of one JVM. Start with {@link Runner}. */
package pintail.jobdriver.runner;
