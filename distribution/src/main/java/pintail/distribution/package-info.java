/** Programs of the build, which write the shell completion and the man pages of an installation. */
package pintail.distribution;
