/**
 * The rules that change work and its processes in response to reports, plans and requests. They do no I/O. Methods that take an {@code OrMap} run on the writer's thread; the rest only read, on any thread. Read {@link StateAccounting} first.
 */
package pintail.orchestrator.supervisor;
