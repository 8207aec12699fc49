package pintail.head.access;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import pintail.head.access.RunningHead.Client;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.orchestrator.map.FrameworkShare;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.nodes.NodeController;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.Secret;
import pintail.protocol.WorkId;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.Master;
import pintail.protocol.applications.NewApplication;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.units.Sizes;

/** An application whose master has a share on a node with no agent, so that a test can speak as that master. */
record PlacedMaster(MapWriter writer, NodeController nodes, String application, Client client)
        implements AutoCloseable {
    static final String APPLICATION = "{\"resources\": {\"memory\": \"16M\"}, \"launch\": {\"shell\": \"true\"}}";
    private static final NodeName NODE = new NodeName("masters");

    static PlacedMaster on(RunningHead head) {
        MapWriter writer = head.spring.getBean(MapWriter.class);
        Inventory inventory = new Inventory(
                Resources.of(128 * Sizes.MIB, 1000), List.of(), new TreeMap<>(), Enforcement.POLLING, null, "", "");
        writer.run(map -> map.put(NodeLifecycle.joined(NODE, inventory)));
        Client owner = head.user(RunningHead.OWNER);
        ApplicationId id =
                owner.ask("POST /api/v1/applications", "", NewApplication.class).id();
        WorkId work = requireNonNull(owner.ask("PUT /api/v1/applications/" + id, APPLICATION, ApplicationView.class)
                .work());
        await().until(() -> !owner.ask("GET /api/v1/applications/" + id, "", ApplicationView.class)
                .attempts()
                .isEmpty());
        FrameworkShare frameworkShare = requireNonNull(
                head.spring.getBean(PublishedMap.class).processesOf(work).get(0).frameworkShare());
        Map<String, String> environment =
                requireNonNull(frameworkShare.launch()).environment();
        return new PlacedMaster(
                writer,
                head.spring.getBean(NodeController.class),
                requireNonNull(environment.get(Master.ID_VARIABLE)),
                head.holding(new Secret(requireNonNull(environment.get(Master.TOKEN_VARIABLE)))));
    }

    @Override
    public void close() {
        nodes.abandon(NODE, "the test is over");
        writer.run(map -> map.forget(NODE));
    }
}
