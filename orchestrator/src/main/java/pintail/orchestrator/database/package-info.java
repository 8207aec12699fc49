/** Connections, transactions, migrations and leader election, on H2 or PostgreSQL. Read {@link Database} first. */
package pintail.orchestrator.database;
