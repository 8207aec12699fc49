package pintail.orchestrator.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.nodes.AgentRequests;
import pintail.orchestrator.nodes.FolderReaders;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.WorkId;
import pintail.protocol.files.FileQuery;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.ToAgent;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/** Which nodes are asked about a log folder. The test answers for their agents. */
class FolderReadersTest extends SupervisedCluster implements Messenger {
    private final PublishedMap published = new PublishedMap();
    private final AgentRequests agents = new AgentRequests(this);
    private final FolderReaders readers = new FolderReaders(published, new WorkCatalog(published, null, clock), agents);
    private final List<String> asked = new ArrayList<>();
    private boolean failing;

    @Test
    void aNodeThatFailedForOneWorkIsStillAskedFirstAboutOtherWorkThatItRuns() {
        WorkId first = submit(Requests.spec("'kind': 'reservation', 'command': ['true']"));
        WorkId second = submit(Requests.spec("'kind': 'reservation', 'command': ['true']"));
        starts("1.1");
        starts("2.1");
        addNode("n2", "16G");
        published.publish(new Delta(
                1,
                true,
                List.copyOf(map.works().values()),
                map.liveOn(NODE),
                List.copyOf(map.nodes().values()),
                null,
                Delta.Removed.NOTHING));

        failing = true;
        assertThat(nodesAskedAbout(first)).containsExactly("n1", "n2");
        failing = false;

        assertThat(nodesAskedAbout(first)).containsExactly("n2");
        assertThat(nodesAskedAbout(second)).containsExactly("n1");
    }

    private List<String> nodesAskedAbout(WorkId id) {
        asked.clear();
        Work work = map.get(id);
        readers.ask(work, new FileQuery.Check(work.folder().orElseThrow()), String.class)
                .join();
        return asked;
    }

    @Override
    public void send(QueueAddress to, Object message) {
        NodeName node = to.equals(QueueAddress.agent(NODE)) ? NODE : new NodeName("n2");
        asked.add(node.value());
        agents.onReply(
                node,
                new AgentReply(
                        ((ToAgent.Read) message).request(),
                        Json.MAPPER.valueToTree("an answer"),
                        failing && node.equals(NODE) ? "the helper has died" : null));
    }

    @Override
    public <T> void listen(QueueAddress at, Class<T> type, Consumer<Received<T>> listener) {}

    @Override
    public boolean connected() {
        return true;
    }
}
