/** Starts, takes over and talks to the users' runners. Start with {@link Runners}. */
package pintail.agent.runner;
