package pintail.provisioner.derived;

import java.util.List;
import pintail.protocol.provision.Host;
import pintail.provisioner.config.InstallNetwork;

/** How a node gets from its firmware to iPXE, and what iPXE does then. */
public final class Ipxe {
    static final String BIOS_LOADER = "undionly.kpxe";
    static final String EFI_LOADER = "ipxe.efi";

    /** Values of DHCP option 93: x86, x86-64 under both of its numbers, and 64-bit Arm. */
    static final List<Integer> EFI_ARCHITECTURES = List.of(6, 7, 9, 11);

    private Ipxe() {}

    public static String script(Host host, InstallNetwork network) {
        return switch (host.boot()) {
            case INSTALL -> installer(host, network.url());
            // EFI firmware tries its next boot entry only after one has failed.
            case OS -> """
                    #!ipxe
                    iseq ${platform} efi && exit 1 ||
                    sanboot --no-describe --drive 0x80 || exit 1
                    """;
        };
    }

    static String scriptUrl(InstallNetwork network) {
        return network.url() + "/ipxe";
    }

    /** BOOTIF keeps the installer to the registered interface. An EFI kernel finds its initrd by name. */
    private static String installer(Host host, String url) {
        String tree = url + "/distribution/";
        return "#!ipxe\n"
                + "kernel " + tree + "images/pxeboot/vmlinuz initrd=initrd.img ip=dhcp"
                + " BOOTIF=01-" + host.mac().value().replace(':', '-')
                + " inst.repo=" + tree + " inst.ks=" + url + "/kickstart inst.ks.sendmac\n"
                + "initrd " + tree + "images/pxeboot/initrd.img\n"
                + "boot\n";
    }
}
