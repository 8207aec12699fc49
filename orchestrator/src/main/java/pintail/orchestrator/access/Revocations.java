package pintail.orchestrator.access;

import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import pintail.orchestrator.Orchestrator;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;
import pintail.transport.Address;
import pintail.transport.Identity;
import pintail.transport.Messenger;
import pintail.transport.broker.ToBroker;

/**
 * Tells the broker whose credentials are void: those of revoked nodes, and of the shares that a running job has lost
 * with their node. A driver that was cut off therefore cannot come back to take its successor's messages.
 */
public final class Revocations {
    private final NavigableSet<ShareId> lostShares = new ConcurrentSkipListSet<>();
    private final NodeCredentials credentials;
    private final Messenger broker;

    private Revocations(NodeCredentials credentials, Messenger broker) {
        this.credentials = credentials;
        this.broker = broker;
    }

    /** The broker admits no node and no job before this. It forgets when it restarts, so it is told again and again. */
    public static void start(NodeCredentials credentials, Messenger broker, Orchestrator orchestrator) {
        Revocations revocations = new Revocations(credentials, broker);
        PublishedMap map = orchestrator.published();
        map.subscribe(delta -> revocations.take(delta.processes(), delta.works()));
        map.works().values().forEach(work -> revocations.take(map.processesOf(work.id()), List.of(work)));
        credentials.onRevocation(revocations::announce);
        orchestrator.maintenance().every(Duration.ofSeconds(1), "revocations", revocations::announce);
    }

    private void take(List<WorkProcess> processes, List<Work> works) {
        processes.stream().filter(Revocations::isLost).forEach(process -> lostShares.add(process.id()));
        works.stream()
                .filter(Work::completed)
                .forEach(work -> lostShares
                        .subSet(new ShareId(work.id(), 0), new ShareId(work.id(), Integer.MAX_VALUE))
                        .clear());
    }

    private static boolean isLost(WorkProcess process) {
        ShareStatus.End end = process.observed().end();
        return end != null && end.cause() == ShareStatus.Cause.LOST;
    }

    private synchronized void announce() {
        SortedMap<String, Long> least = new TreeMap<>();
        credentials.leastGenerations().forEach((node, generation) -> least.put(node.toString(), generation));
        lostShares.forEach(share -> least.put(Identity.of(share).toString(), 1L));
        broker.send(Address.BROKER, new ToBroker.Revocations(least));
    }
}
