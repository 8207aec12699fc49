package pintail.resourcemanager.classes;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;

/**
 * A set of machines: those in {@code hosts}, or those whose name matches the regular expression {@code pattern}. Case
 * does not count, and neither does a domain that only one side has.
 */
public record Nodepool(
        String name,
        @Nullable String parent,
        List<String> hosts,
        @Nullable String pattern) {
    public Nodepool {
        hosts = hosts.stream()
                .map(host -> host.toLowerCase(Locale.ROOT))
                .sorted()
                .toList();
    }

    boolean names(NodeName node) {
        String host = node.value().toLowerCase(Locale.ROOT);
        if (Collections.binarySearch(hosts, host) >= 0) {
            return true;
        }
        if (host.contains(".")) {
            return Collections.binarySearch(hosts, withoutDomain(host)) >= 0;
        }
        int next = -Collections.binarySearch(hosts, host + ".") - 1;
        return next >= 0 && next < hosts.size() && hosts.get(next).startsWith(host + ".");
    }

    boolean matches(NodeName node) {
        if (pattern == null) {
            return false;
        }
        Matcher matcher = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(node.value());
        return matcher.matches() || matcher.reset(withoutDomain(node.value())).matches();
    }

    static String withoutDomain(String host) {
        int dot = host.indexOf('.');
        return dot < 0 ? host : host.substring(0, dot);
    }
}
