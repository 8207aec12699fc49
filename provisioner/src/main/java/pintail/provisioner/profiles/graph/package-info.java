/** The graph that says which of a profile's nodes a host gets, and in what order. Start with {@link Graph}. */
package pintail.provisioner.profiles.graph;
