/**
 * {@code ducc provision}, which adds and reinstalls hosts, and discovers new ones in the DHCP server's log. Start with
 * {@link pintail.cli.provision.ProvisionCommand}.
 */
package pintail.cli.provision;
