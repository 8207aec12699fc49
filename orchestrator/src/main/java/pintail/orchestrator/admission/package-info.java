/** Decides whether a request may become work, and creates that work. Read {@link WorkAdmission} first. */
package pintail.orchestrator.admission;
