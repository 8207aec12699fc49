package pintail.provisioner.derived;

import java.util.List;
import pintail.protocol.provision.Host;
import pintail.protocol.provision.Ipv4;
import pintail.protocol.text.Texts;
import pintail.provisioner.config.InstallNetwork;

/** The cluster's {@code /etc/hosts}. */
public final class HostsFile {
    private HostsFile() {}

    /** Ends with {@code local}, the site's own lines. */
    public static String text(List<Host> hosts, InstallNetwork network, String local) {
        StringBuilder text = new StringBuilder(PublicFiles.NOTICE)
                .append("127.0.0.1 localhost.localdomain localhost\n")
                .append("::1 localhost6.localdomain6 localhost6 localhost\n")
                .append(line(network.server(), network.head(), network));
        hosts.forEach(host -> text.append(line(host.address(), host.name().value(), network)));
        Texts.withoutByteOrderMark(local)
                .lines()
                .forEach(line -> text.append(line.stripTrailing()).append('\n'));
        return text.toString();
    }

    private static String line(Ipv4 address, String name, InstallNetwork network) {
        return address + " " + name + "." + network.domain() + " " + name + "\n";
    }
}
