/**
 * Builds and mirrors a distribution: the tree of RPMs that nodes are installed from. Start with {@link DistCommand}.
 */
package pintail.provisioner.distribution;
