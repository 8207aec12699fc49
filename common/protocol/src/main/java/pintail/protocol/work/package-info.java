/**
 * The parts of a work's specification that leave the head, and DUCC's states of work and processes. Start with
 * {@link pintail.protocol.work.JobSpec}.
 */
package pintail.protocol.work;
