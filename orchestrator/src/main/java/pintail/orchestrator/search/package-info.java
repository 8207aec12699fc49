/** Searches and sorts live and completed work. Read {@link WorkSearch} first. */
package pintail.orchestrator.search;
