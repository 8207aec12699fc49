/** Writes backups, loads them, and prepares a store for a cold start or a restore. Read {@link Backups} first. */
package pintail.orchestrator.backup;
