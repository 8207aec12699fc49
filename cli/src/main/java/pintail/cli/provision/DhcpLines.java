package pintail.cli.provision;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pintail.protocol.provision.Mac;
import pintail.protocol.text.Texts;

/** Finds the machines that ask for an address in the log of ISC's dhcpd or of dnsmasq. */
public final class DhcpLines {
    /**
     * A machine that asked.
     *
     * @param via the server's interface, or the address of a relay
     */
    public record Discovery(Mac mac, String via) {}

    private static final String SERVER = "(?:dhcpd|dnsmasq(?:-dhcp)?)";
    private static final String MAC = "(?<mac>\\p{XDigit}{2}(?::\\p{XDigit}{2}){5})";
    private static final String VIA = "(?<via>[!-~]{1,64}?)";

    /** What stands before a line's first colon and space. Clients choose some of what follows, but none of this. */
    private static final Pattern SYSLOG_TAG = pattern("(?:.*[ >/])?" + SERVER + "(?:\\[\\d+])?");

    private static final Pattern RFC_5424 = pattern("<\\d+>1 \\S+ \\S+ " + SERVER + " \\S+ \\S+ (?:-|\\[[^]]*]) +(.*)");
    private static final Pattern REPEATED = pattern("message repeated \\d+ times: \\[ ?(.*)]");

    /** The host name in brackets is the client's, and may hold anything. So the last "via" is the server's. */
    private static final Pattern ISC =
            pattern("(?:DHCPDISCOVER|BOOTREQUEST) from " + MAC + "(?: \\(.*\\))? via " + VIA + "(?:: .*)?");

    private static final Pattern DNSMASQ =
            pattern("(?:\\d+ )?DHCPDISCOVER\\(" + VIA + "\\) (?:[\\d.]+ )?" + MAC + "(?: .*)?");

    private DhcpLines() {}

    public static Optional<Discovery> parse(String line) {
        String message =
                unwrap(REPEATED, message(Texts.withoutByteOrderMark(line).strip()));
        return Stream.of(ISC, DNSMASQ)
                .map(form -> form.matcher(message))
                .filter(Matcher::matches)
                .findFirst()
                .map(found -> new Discovery(new Mac(found.group("mac")), found.group("via")));
    }

    /** A server that logs to its standard error may write no prefix at all. */
    private static String message(String line) {
        int colon = line.indexOf(": ");
        if (colon < 0 || RFC_5424.matcher(line).matches()) {
            return unwrap(RFC_5424, line);
        }
        String prefix = line.substring(0, colon);
        boolean tagged = !prefix.contains("(") && SYSLOG_TAG.matcher(prefix).matches();
        return tagged ? line.substring(colon + 1).strip() : line;
    }

    private static String unwrap(Pattern wrapper, String text) {
        Matcher wrapped = wrapper.matcher(text);
        return wrapped.matches() ? wrapped.group(1) : text;
    }

    private static Pattern pattern(String expression) {
        return Pattern.compile(expression, Pattern.DOTALL);
    }
}
