/** Saves the OR map in the database, and loads it. Read {@link Store} first. */
package pintail.orchestrator.store;
