package pintail.orchestrator.maintenance;

import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.map.PublishedMap;
import pintail.protocol.WorkId;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;

/** The MQ reaper: removes the broker's queues of jobs and job processes that have ended. */
public final class QueueReaper {
    private static final Logger LOG = LoggerFactory.getLogger(QueueReaper.class);

    private static final int NODES_A_ROUND = 500;

    /** With no job or instance published, only a straggler can have made a queue. */
    private static final int ROUNDS_WITHOUT_JOBS = 30;

    private final QueueAdmin broker;
    private final PublishedMap map;
    private long rounds;

    public QueueReaper(QueueAdmin broker, PublishedMap map) {
        this.broker = broker;
        this.map = map;
    }

    /** Listing the queues takes time in proportion to their number, so a large cluster leaves out some rounds. */
    public boolean isDue() {
        boolean anyJob =
                map.works().values().stream().anyMatch(work -> work.workload().wrapsProgram());
        return rounds++ % (anyJob ? 1 + map.nodeCount() / NODES_A_ROUND : ROUNDS_WITHOUT_JOBS) == 0;
    }

    public void reap() {
        for (QueueAdmin.QueueStatus queue : broker.queues()) {
            QueueAddress address = new QueueAddress(queue.name());
            if (queue.consumers() == 0
                    && address.job().filter(job -> !inUse(job, address)).isPresent()) {
                try {
                    broker.remove(address);
                } catch (IOException busy) {
                    LOG.info("Left {} for the next round: {}", queue.name(), busy.getMessage());
                }
            }
        }
    }

    private boolean inUse(WorkId job, QueueAddress queue) {
        return map.find(job).filter(work -> !work.completed()).isPresent()
                && (queue.equals(QueueAddress.driver(job))
                        || queue.equals(QueueAddress.membership(job))
                        || map.processesOf(job).stream()
                                .anyMatch(
                                        process -> process.live() && queue.equals(QueueAddress.process(process.id()))));
    }
}
