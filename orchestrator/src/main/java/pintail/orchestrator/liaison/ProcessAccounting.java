package pintail.orchestrator.liaison;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import pintail.orchestrator.map.JobProgress;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.Cadence;
import pintail.protocol.ShareId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.work.Role;

/**
 * Finds the drivers and job processes that live and say nothing, or never made contact. Silence counts only while it
 * cannot be someone else's: the node must be heard, and for a job process its driver too, and no file system may block it.
 */
final class ProcessAccounting {

    private final Silence<ShareId> silence = new Silence<>();
    private final Map<ShareId, Long> heartbeats = new ConcurrentHashMap<>();
    private final PublishedMap map;
    private final NodeAccounting nodes;
    private final Cadence cadence;
    private final Duration timeout;
    private long ticks;

    ProcessAccounting(PublishedMap map, NodeAccounting nodes, Cadence cadence, Duration timeout) {
        this.cadence = cadence;
        this.map = map;
        this.nodes = nodes;
        this.timeout = timeout;
    }

    void take(DriverReport report) {
        silence.heardFrom(report.driver());
        for (DriverReport.Progress progress : report.processes()) {
            ShareId process = new ShareId(report.driver().work(), progress.number());
            if (map.isLive(process)
                    && !Objects.equals(heartbeats.put(process, progress.heartbeat()), progress.heartbeat())) {
                silence.heardFrom(process);
            }
        }
    }

    /** In a large cluster, jobs take turns, and each turn counts for as many ticks. */
    List<ShareId> tick() {
        long stride = Math.max(1, cadence.census().dividedBy(Silence.TICK) / 2);
        long turn = ticks++ % stride;
        if (turn == 0) {
            silence.forgetUnless(map::isLive);
            heartbeats.keySet().removeIf(process -> !map.isLive(process));
        }
        Duration recently = cadence.ofAgents().beat().multipliedBy(2);
        Predicate<Duration> isRecent = time -> time.compareTo(recently) < 0;
        List<ShareId> silent = new ArrayList<>();
        for (Work job : map.works().values()) {
            if (job.id().value() % stride == turn && job.isJob() && job.active()) {
                JobProgress progress = job.status().progress();
                boolean driverHeard = progress.reportVersion() > 0
                        && map.find(new ShareId(job.id(), progress.driver()))
                                .filter(driver -> !map.usageOf(driver).waitsForFiles()
                                        && isRecent.test(nodes.silenceOf(driver.node()))
                                        && isRecent.test(silence.of(driver.id())))
                                .isPresent();
                for (WorkProcess process : map.processesOf(job.id())) {
                    // With no driver, one that is leaving has nobody to work for, and may be in the new driver's way.
                    boolean audible =
                            process.role() == Role.DRIVER || driverHeard || (job.lacksDriver() && !process.wanted());
                    if (map.usageOf(process).waitsForFiles()) {
                        // Its successor would wait for the same file system.
                        silence.heardFrom(process.id());
                    } else if (process.live()
                            && audible
                            && isRecent.test(nodes.silenceOf(process.node()))
                            && silence.tick(process.id(), stride).compareTo(timeout) > 0) {
                        silent.add(process.id());
                    }
                }
            }
        }
        return silent;
    }
}
