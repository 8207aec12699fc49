package pintail.resourcemanager.pools;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;

/** A queue of a queues.yaml, with everything beneath it, once YuniKorn's rules have passed it. */
record YuniKornQueue(
        PoolPath path,
        YamlValue source,
        Quota max,
        Quota guaranteed,
        QueueLimits limits,
        List<YuniKornQueue> children) {

    /** The partition's one top queue if that is called root, and otherwise a root above its queues. */
    static YuniKornQueue rootOf(YamlValue partition) {
        List<YamlValue> top = partition.get("queues").items();
        QueueLimits limits = QueueLimits.read(partition.get("limits"));
        YamlValue root = YamlValue.parse("");
        if (top.size() == 1 && top.get(0).get("name").text().equalsIgnoreCase(PoolPath.ROOT.value())) {
            root = withKnownKeys(top.get(0));
            top = root.get("queues").items();
            if (root.get("resources").entries().values().stream()
                    .anyMatch(bounds -> !bounds.entries().isEmpty())) {
                throw root.get("resources").refusal("root takes no resources: it has the cluster's");
            }
            QueueLimits own = QueueLimits.read(root.get("limits"));
            if (limits.limits().isEmpty()) {
                limits = own;
            } else if (!own.limits().isEmpty() && !own.agreesWith(limits)) {
                throw root.get("limits").refusal("the limits of root and of its partition must agree");
            }
        }
        limits.requireWithinQueue(PoolPath.ROOT, Quota.NONE, QueueLimits.applications(root));
        List<YuniKornQueue> children = children(PoolPath.ROOT, root, top, Map.of(PoolPath.ROOT, limits));
        return new YuniKornQueue(PoolPath.ROOT, root, Quota.NONE, Quota.NONE, limits, children);
    }

    private static List<YuniKornQueue> children(
            PoolPath parent, YamlValue source, List<YamlValue> queues, Map<PoolPath, QueueLimits> ancestors) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        int most = QueueLimits.applications(source);
        List<YuniKornQueue> children = new ArrayList<>();
        for (YamlValue queue : queues) {
            PoolPath path = withKnownKeys(queue).get("name").as(parent::child);
            if (!names.add(path.name())) {
                throw queue.refusal(parent + " has two queues called " + path.name() + ", whatever the case");
            }
            int applications = QueueLimits.applications(queue);
            if (most > 0 && (applications == 0 || applications > most)) {
                throw queue.refusal(path + " needs a maxapplications of at most " + most + ", as " + parent + " has");
            }
            children.add(read(path, queue, ancestors));
        }
        return children;
    }

    private static YuniKornQueue read(PoolPath path, YamlValue queue, Map<PoolPath, QueueLimits> ancestors) {
        Quota max = resources(queue, "max");
        QueueLimits limits = QueueLimits.read(queue.get("limits"));
        limits.requireWithinQueue(path, max, QueueLimits.applications(queue));
        limits.requireWithinAncestors(path, ancestors);
        Map<PoolPath, QueueLimits> lineage = new TreeMap<>(ancestors);
        lineage.put(path, limits);
        List<YuniKornQueue> children = children(path, queue, queue.get("queues").items(), lineage);
        return new YuniKornQueue(path, queue, max, resources(queue, "guaranteed"), limits, children);
    }

    private static Quota resources(YamlValue owner, String which) {
        return Quantities.read(
                owner.get("resources").withOnly("guaranteed", "max").get(which));
    }

    private static YamlValue withKnownKeys(YamlValue queue) {
        queue.withOnly(
                "name",
                "parent",
                "resources",
                "maxapplications",
                "properties",
                "submitacl",
                "adminacl",
                "childtemplate",
                "queues",
                "limits");
        queue.get("parent").isTrue();
        queue.get("properties").entries().values().forEach(YamlValue::text);
        YamlValue template = queue.get("childtemplate").withOnly("maxapplications", "properties", "resources");
        QueueLimits.applications(template);
        resources(template, "max");
        resources(template, "guaranteed");
        return queue;
    }

    Optional<YuniKornQueue> child(String name) {
        return children.stream()
                .filter(child -> child.path.name().equalsIgnoreCase(name))
                .findFirst();
    }
}
