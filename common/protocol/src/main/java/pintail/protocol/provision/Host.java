package pintail.protocol.provision;

import java.util.Comparator;
import pintail.protocol.NodeName;

/**
 * A machine's row in the node database.
 *
 * @param name also its host name, so it is one DNS label
 * @param cpus as the machine or its agent last said; 0 until then
 */
public record Host(NodeName name, Mac mac, Ipv4 address, Place place, String arch, int cpus, BootAction boot) {
    public static final String OS = "linux";

    public record Place(String appliance, int cabinet, int rank) implements Comparable<Place> {
        @Override
        public int compareTo(Place other) {
            return Comparator.comparing(Place::appliance)
                    .thenComparingInt(Place::cabinet)
                    .thenComparingInt(Place::rank)
                    .compare(this, other);
        }
    }

    public Host with(BootAction action) {
        return new Host(name, mac, address, place, arch, cpus, action);
    }

    public Host withHardware(String architecture, int cpuCount) {
        return new Host(name, mac, address, place, architecture, cpuCount, boot);
    }
}
