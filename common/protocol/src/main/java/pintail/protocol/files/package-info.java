/**
 * The requests with which the head reads and writes a work's log folder through an agent, and their answers. Start with
 * {@link pintail.protocol.files.FileQuery}.
 */
package pintail.protocol.files;
