/** Keeps the scheduling classes in step with their file. Read {@link ClassesReloader} first. */
package pintail.orchestrator.classes;
