package pintail.ducc.admin;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import pintail.client.LocalHost;
import pintail.protocol.NodeName;
import pintail.protocol.api.NodeView;

/** Hosts' names as DUCC compares them: case does not count, and neither does a domain that only one side has. */
final class HostNames {
    private static final String LOCALHOST = "localhost";

    private HostNames() {}

    static NodeName here() {
        return new NodeName(LocalHost.name());
    }

    static NodeName ofNode(String host) {
        return host.equalsIgnoreCase(LOCALHOST) ? here() : new NodeName(host);
    }

    static boolean isHere(String host) {
        return host.equalsIgnoreCase(LOCALHOST) || same(host, LocalHost.name());
    }

    static Optional<NodeView> find(NodeName host, List<NodeView> nodes) {
        return nodes.stream()
                .filter(node -> node.name().equals(host))
                .findFirst()
                .or(() -> {
                    List<NodeView> alike = nodes.stream()
                            .filter(node -> same(host.value(), node.name().value()))
                            .toList();
                    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
                });
    }

    /** In their order, and each host once however it is spelt. */
    static List<NodeName> distinct(List<NodeName> hosts) {
        List<NodeName> kept = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<String> namesWithoutDomain = new HashSet<>();
        for (NodeName host : hosts) {
            String name = host.value().toLowerCase(Locale.ROOT);
            if (!namesWithoutDomain.contains(name) && !names.contains(withoutDomain(name)) && names.add(name)) {
                namesWithoutDomain.add(withoutDomain(name));
                kept.add(host);
            }
        }
        return kept;
    }

    static boolean same(String one, String other) {
        return one.equalsIgnoreCase(other)
                || withoutDomain(one).equalsIgnoreCase(other)
                || one.equalsIgnoreCase(withoutDomain(other));
    }

    private static String withoutDomain(String host) {
        int dot = host.indexOf('.');
        return dot < 0 ? host : host.substring(0, dot);
    }
}
