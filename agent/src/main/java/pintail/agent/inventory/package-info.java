/**
 * Finds out what the machine has: memory, CPUs, disk, GPUs and the tools that launches need. Start with {@link
 * MachineResources}.
 */
package pintail.agent.inventory;
