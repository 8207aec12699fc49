/**
 * Receives the reports of agents and drivers, and notices who has stopped reporting. Read {@link ReportRouter} first.
 */
package pintail.orchestrator.reports;
