package pintail.protocol.provision;

import org.jspecify.annotations.Nullable;

/**
 * The state of provisioning.
 *
 * @param url of the install listener, or null if provisioning is off
 * @param folder holds the site's profiles and the derived files
 * @param problem why the derived files may be out of date or not reloaded, or empty
 */
public record ProvisionView(@Nullable String url, @Nullable Subnet network, String folder, int hosts, String problem) {
    public static final String OFF =
            "provisioning is off: start the head with --set provision.listen=ADDRESS, its address on the install network";
}
