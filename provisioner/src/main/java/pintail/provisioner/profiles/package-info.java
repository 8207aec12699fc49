/**
 * Turns Rocks' XML node and graph files into one host's kickstart or cloud-init user data. Start with {@link Profiles}.
 */
package pintail.provisioner.profiles;
