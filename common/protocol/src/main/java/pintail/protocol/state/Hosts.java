package pintail.protocol.state;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Validates host names and broker URLs in settings. */
public final class Hosts {
    private static final String LABEL = "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?";
    private static final String NAME = LABEL + "(\\." + LABEL + "){0,20}";
    private static final String IPV6 = "\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*";
    private static final Pattern BROKER =
            Pattern.compile("(?<scheme>tcp|ssl)://(?<host>" + NAME + "|\\[" + IPV6 + "]):\\d{1,5}");

    private Hosts() {}

    static String check(String host) {
        if (!host.matches(NAME + "|" + IPV6)) {
            throw Refusal.invalid(
                    "'" + host + "' is not a host's name or address: write it like head1 or 10.0.0.1, with no port");
        }
        return host;
    }

    static String checkDomain(String domain) {
        if (!domain.matches(NAME)) {
            throw Refusal.invalid("'" + domain + "' is not a domain: write it like cluster.example");
        }
        return domain;
    }

    /** One part of a name in the DNS. */
    public static String checkLabel(String label) {
        if (!label.matches(LABEL)) {
            throw Refusal.invalid("'" + Texts.oneLine(label)
                    + "' cannot be a host's name: use up to 63 letters, digits and inner '-'");
        }
        return label;
    }

    static String checkBrokerUrls(String urls) {
        for (String url : Texts.commaSeparated(urls)) {
            Matcher parts = BROKER.matcher(url);
            if (!parts.matches()) {
                throw Refusal.invalid("'" + url + "' is not a broker's URL: write it like ssl://mq:42134");
            }
            if (parts.group("scheme").equals("tcp") && !isLoopback(parts.group("host"))) {
                throw Refusal.invalid("'" + url + "' leaves loopback, so it must use ssl://");
            }
        }
        return urls;
    }

    /** By its spelling in a URL, since what a name resolves to can change. */
    public static boolean isLoopback(@Nullable String host) {
        return host != null && host.matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    }
}
