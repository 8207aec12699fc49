package pintail.protocol.provision;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** An address on the install network, as its unsigned 32 bits. */
public record Ipv4(long bits) implements Comparable<Ipv4> {
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern DOTTED = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Ipv4 parse(String text) {
        if (!isOne(text)) {
            throw Refusal.invalid("'" + Texts.oneLine(text) + "' is not an IPv4 address: write it like 10.1.0.5");
        }
        return new Ipv4(Arrays.stream(text.split("\\.", -1))
                .mapToLong(Long::parseLong)
                .reduce(0, (high, low) -> high << 8 | low));
    }

    public static boolean isOne(String text) {
        return DOTTED.matcher(text).matches();
    }

    public static List<Ipv4> parseAll(String text) {
        return Texts.commaSeparated(text).stream().map(Ipv4::parse).toList();
    }

    public Ipv4 plus(long step) {
        return new Ipv4(bits + step);
    }

    @Override
    public int compareTo(Ipv4 other) {
        return Long.compare(bits, other.bits);
    }

    @JsonValue
    @Override
    public String toString() {
        return (bits >> 24) + "." + (bits >> 16 & 255) + "." + (bits >> 8 & 255) + "." + (bits & 255);
    }
}
