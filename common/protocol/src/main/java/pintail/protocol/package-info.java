/**
 * The values that the modules exchange or store, with no I/O. This package has the ids, names and amounts that all of
 * them use; start with {@link pintail.protocol.Resources} and {@link pintail.protocol.Json}. A record's components
 * are its keys in JSON, so a renamed one keeps its old key in {@code @JsonProperty}; those that
 * the client's {@code RecordReader} reads cannot be renamed.
 */
package pintail.protocol;
