/** The provisioner's settings and its install network. Start with {@link ProvisionSettings}. */
package pintail.provisioner.config;
