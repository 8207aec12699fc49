/** Starts a user's JVM and exchanges frames with it. It has one class, {@link UserJvmProcess}. */
package pintail.jobdriver.userjvm;
