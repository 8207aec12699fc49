package pintail.protocol.provision;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** The addresses of the install network. */
public record Subnet(Ipv4 base, int prefix) {
    private static final int ALL_BITS = 32;

    /** Takes any address of the network, as {@code ip address} prints one. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Subnet parse(String text) {
        String[] parts = text.split("/", -1);
        if (parts.length != 2 || !parts[1].matches("[89]|[12]\\d|30")) {
            throw Refusal.invalid(
                    "'" + Texts.oneLine(text) + "' is not a network from /8 to /30: write it like 10.1.0.0/16");
        }
        int prefix = Integer.parseInt(parts[1]);
        int hostBits = ALL_BITS - prefix;
        return new Subnet(new Ipv4(Ipv4.parse(parts[0]).bits() >> hostBits << hostBits), prefix);
    }

    public Ipv4 mask() {
        return new Ipv4((1L << ALL_BITS) - size());
    }

    public Ipv4 broadcast() {
        return base.plus(size() - 1);
    }

    /** Whether a machine of this network can have the address. */
    public boolean holds(Ipv4 address) {
        return address.bits() > base.bits() && address.bits() < broadcast().bits();
    }

    private long size() {
        return 1L << (ALL_BITS - prefix);
    }

    @JsonValue
    @Override
    public String toString() {
        return base + "/" + prefix;
    }
}
