/**
 * The rules that change work and its processes in response to reports, plans and requests. They run on the writer's
 * thread and do no I/O. Read {@link StateAccounting} first.
 */
package pintail.orchestrator.supervisor;
