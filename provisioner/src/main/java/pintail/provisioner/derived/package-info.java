/** Generates the DHCP, DNS, hosts and iPXE files from the node database. Start with {@link DerivedFiles}. */
package pintail.provisioner.derived;
