package pintail.orchestrator.access;

import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.timer.Maintenance;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.work.Role;
import pintail.transport.Identity;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;
import pintail.transport.broker.ToBroker;

/**
 * Tells the broker whose credentials are void: those of revoked nodes, and of a running job's shares that were on one,
 * or were lost with their node. A driver that was cut off therefore cannot come back to take its successor's messages.
 */
public final class Revocations {
    private static final int TICKS_BETWEEN_REPEATS = 15;

    private final NavigableMap<ShareId, Role> voidShares = new ConcurrentSkipListMap<>();
    private final NodeCredentials credentials;
    private final Messenger broker;

    private volatile @Nullable SortedMap<String, Long> announced;
    private long ticks;

    private Revocations(NodeCredentials credentials, Messenger broker) {
        this.credentials = credentials;
        this.broker = broker;
    }

    /**
     * The broker admits no node and no job before this. An {@code external} one forgets when it restarts, so it is told
     * again every second.
     */
    public static void start(
            NodeCredentials credentials,
            Messenger broker,
            boolean external,
            PublishedMap map,
            Maintenance maintenance) {
        Revocations revocations = new Revocations(credentials, broker);

        map.subscribe(delta -> revocations.take(delta.processes(), delta.works()));
        revocations.review(map);
        credentials.onRevocation(() -> {
            revocations.review(map);
            revocations.announce();
        });
        revocations.announce();
        maintenance.whenDue(
                Duration.ofSeconds(1), "revocations", () -> external || revocations.isDue(), revocations::announce);
    }

    private void review(PublishedMap map) {
        map.works().values().forEach(work -> take(map.processesOf(work.id()), List.of(work)));
    }

    private void take(List<WorkProcess> processes, List<Work> works) {
        processes.stream()
                .filter(process -> isLost(process) || (!process.live() && credentials.wasEverRevoked(process.node())))
                .forEach(process -> voidShares.put(process.id(), process.role()));
        works.stream()
                .filter(Work::completed)
                .forEach(work -> voidShares
                        .subMap(new ShareId(work.id(), 0), new ShareId(work.id(), Integer.MAX_VALUE))
                        .clear());
    }

    private static boolean isLost(WorkProcess process) {
        ShareStatus.End end = process.observed().end();
        return end != null && end.cause() == ShareStatus.Cause.LOST;
    }

    /** For the timer's thread. A repeat makes up for a lost announcement. */
    private boolean isDue() {
        return ticks++ % TICKS_BETWEEN_REPEATS == 0 || !current().equals(announced);
    }

    private SortedMap<String, Long> current() {
        SortedMap<String, Long> least = new TreeMap<>();
        credentials.minGenerations().forEach((node, generation) -> least.put(node.toString(), generation));
        voidShares.forEach((share, role) -> least.put(Identity.of(share, role).toString(), 1L));
        return least;
    }

    private synchronized void announce() {
        SortedMap<String, Long> least = current();
        announced = broker.connected() ? least : null;
        broker.send(QueueAddress.BROKER, new ToBroker.Revocations(least));
    }
}
