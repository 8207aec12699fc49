package pintail.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.apache.activemq.util.ByteSequence;
import pintail.protocol.BrokerAccess;
import pintail.protocol.HeartbeatIntervals;
import pintail.protocol.ShareId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.job.JobMembership;
import pintail.protocol.simulation.StandInDriver;
import pintail.transport.QueueAddress;

/** The driver of a job that never runs out of items. Each listed process is at once at work on items of a minute. */
final class SimulatedDriver extends StandInDriver implements SimulatedConnection.Listener {
    private static final long ITEMS = 15_000_000;
    private static final Duration ITEM = Duration.ofMinutes(1);
    private static final Duration MIN_HEARTBEAT = Duration.ofMillis(100);

    private final long began = System.currentTimeMillis();
    private final EventLoop loop;
    private final SimulatedConnection connection;
    private List<JobMembership.Member> members = List.of();
    private HeartbeatIntervals intervals = HeartbeatIntervals.OF_A_DRIVER;
    private long lastFullReport;
    private int highestReported;
    private long done;
    private boolean stopped;

    private SimulatedDriver(EventLoop loop, ShareId id, BrokerAccess access) {
        super(id, ITEMS);
        this.loop = loop;
        connection = new SimulatedConnection(loop, access, QueueAddress.membership(id.work()), this);
    }

    static SimulatedDriver start(EventLoop loop, ShareId id, BrokerAccess access) {
        SimulatedDriver driver = new SimulatedDriver(loop, id, access);
        driver.connection.connect();
        loop.after(MIN_HEARTBEAT, driver::beat);
        return driver;
    }

    private void beat() {
        if (!stopped) {
            report();
            loop.after(
                    members.isEmpty()
                            ? Duration.ofSeconds(1)
                            : Collections.max(List.of(MIN_HEARTBEAT, intervals.beat())),
                    this::beat);
        }
    }

    private void report() {
        long age = System.currentTimeMillis() - began;
        done = Math.max(done, members.size() * age / ITEM.toMillis());
        boolean full =
                System.nanoTime() - lastFullReport >= intervals.fullReport().toNanos();
        lastFullReport = full ? System.nanoTime() : lastFullReport;
        List<DriverReport.Progress> processes = members.stream()
                .filter(member -> full || member.number() > highestReported)
                .map(member ->
                        progress(member.number(), true, 1, (age + 997L * member.number()) % ITEM.toMillis(), true))
                .toList();
        processes.forEach(process -> highestReported = Math.max(highestReported, process.number()));
        connection.send(QueueAddress.DRIVER_REPORTS, nextReport(done, processes, !full));
    }

    @Override
    public void connected() {
        report();
    }

    @Override
    public void take(long epoch, ByteSequence json) {
        JobMembership membership = SimulatedConnection.parse(json, JobMembership.class);
        members = membership.processes();
        intervals = requireNonNullElse(membership.intervals(), intervals);
    }

    void stop() {
        stopped = true;
        connection.close();
    }
}
