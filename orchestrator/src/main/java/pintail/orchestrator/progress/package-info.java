/** Records jobs' item counts over time, and estimates their rates. Read {@link Throughputs} first. */
package pintail.orchestrator.progress;
