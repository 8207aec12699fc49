package pintail.orchestrator.map;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.HostPort;
import pintail.protocol.service.ServiceName;

/**
 * The availability and addresses of the services that a work needs, as the services manager last set them.
 *
 * @param addresses as they were when all were last available
 * @param obstacle why one is not available, or empty; anyone may read it
 * @param disturbances changes whenever an instance fails a check or stops serving
 */
public record ServiceLink(SortedMap<ServiceName, List<HostPort>> addresses, String obstacle, long disturbances) {
    public static final ServiceLink NONE = new ServiceLink(new TreeMap<>(), "", 0);

    static ServiceLink awaiting(List<ServiceName> needs) {
        String names = needs.stream().map(ServiceName::value).collect(joining(", "));
        return needs.isEmpty() ? NONE : new ServiceLink(new TreeMap<>(), "it needs service " + names, 0);
    }

    public boolean available() {
        return obstacle.isEmpty();
    }
}
