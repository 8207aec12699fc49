package pintail.orchestrator.nodes;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.MapWriter;
import pintail.orchestrator.access.Caller;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Refusal;
import pintail.protocol.Resources;
import pintail.protocol.Texts;
import pintail.protocol.api.NodeChange;
import pintail.protocol.units.Counts;
import pintail.protocol.work.Constraint;
import pintail.resourcemanager.view.Machine;
import pintail.transport.Identity;

/** What administrators do to nodes. */
public final class NodeController {
    private final MapWriter writer;
    private final Function<Identity, BrokerAccess> access;

    public NodeController(MapWriter writer, Function<Identity, BrokerAccess> access) {
        this.writer = writer;
        this.access = access;
    }

    public BrokerAccess credential(Caller caller, NodeName node) {
        caller.requireAdministrator("add a node");
        return access.apply(Identity.of(node));
    }

    public Machine change(Caller caller, NodeName name, NodeChange change) {
        caller.requireAdministrator("change a node");
        return writer.call(map -> {
            Machine node = map.find(name).orElseThrow(() -> Refusal.notFound("there is no node " + name));
            Machine changed = new Machine(
                    name,
                    node.inventory(),
                    node.up(),
                    new Machine.Overrides(
                            overridden(
                                    node.overrides().attributes(),
                                    change.attributes(),
                                    Constraint.HOSTNAME,
                                    (key, text) -> text),
                            overridden(
                                    node.overrides().resources(),
                                    change.resources(),
                                    Resources.GPUS,
                                    Resources::parse)));
            map.put(changed);
            return changed;
        });
    }

    private static <T> SortedMap<String, T> overridden(
            SortedMap<String, T> before,
            @Nullable SortedMap<String, String> changes,
            String fixed,
            BiFunction<String, String, T> parser) {
        SortedMap<String, T> after = new TreeMap<>(before);
        requireNonNullElse(changes, Map.<String, String>of()).forEach((key, text) -> {
            if (key.equals(fixed) || !key.matches(Texts.NAME)) {
                throw Refusal.invalid(
                        key.equals(fixed)
                                ? "only its agent can set a node's " + fixed
                                : "'" + Texts.oneLine(key)
                                        + "' is not a name: use a letter, then letters, digits or _./-");
            }
            if (text == null || text.isBlank()) {
                after.remove(key);
            } else {
                after.put(key, parser.apply(key, Texts.oneLine(text)));
            }
        });
        return after;
    }

    public void forget(Caller caller, NodeName node) {
        caller.requireAdministrator("remove a node");
        writer.run(map -> {
            if (map.find(node).isEmpty()) {
                throw Refusal.notFound("there is no node " + node);
            }
            if (!map.liveOn(node).isEmpty()) {
                throw Refusal.conflict("node " + node + " still has "
                        + Counts.of(map.liveOn(node).size(), "share"));
            }
            map.forget(node);
        });
    }
}
