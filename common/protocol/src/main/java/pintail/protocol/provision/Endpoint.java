package pintail.protocol.provision;

import pintail.protocol.text.Refusal;
import pintail.protocol.units.Counts;

/** The address and port of the install listener. */
public record Endpoint(Ipv4 address, int port) {
    private static final int DEFAULT_PORT = 42135;

    public static Endpoint parse(String text) {
        String[] parts = text.split(":", 2);
        Ipv4 address = Ipv4.parse(parts[0]);
        if (address.bits() == 0) {
            throw Refusal.invalid(
                    "give the head's own address on the install network, which is all that should reach it");
        }
        return new Endpoint(address, parts.length == 1 ? DEFAULT_PORT : Counts.parse(parts[1], 0, 65_535));
    }
}
