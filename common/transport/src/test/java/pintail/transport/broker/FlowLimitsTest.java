package pintail.transport.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.WorkId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.Role;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.RunnerLink;
import pintail.transport.ShareLink;
import pintail.transport.Threads;
import pintail.transport.TokenSigner;

/** A job that sends too much, too little or to nobody harms no one else. */
@Timeout(120)
class FlowLimitsTest {
    private static final UUID CLUSTER = UUID.randomUUID();
    private static final ShareId DRIVER = ShareId.parse("7.1");
    private static final String MEGABYTE = "x".repeat(1 << 20);

    private final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());
    private final List<AutoCloseable> opened = new ArrayList<>();
    private final List<Object> received = new CopyOnWriteArrayList<>();
    private EmbeddedBroker broker;
    private BrokerLink head;
    private final RunnerLink runner = new RunnerLink();
    private ShareLink driver;

    @BeforeEach
    void start() throws IOException {
        broker = new EmbeddedBroker(0, signer);
        head = BrokerLink.within(broker.name(), access(Identity.HEAD), 1);
        driver = runner.attach(DRIVER, Role.DRIVER, access(Identity.of(DRIVER, Role.DRIVER)));
        opened.addAll(List.of(runner, head, broker));
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable part : opened) {
            part.close();
        }
    }

    private BrokerAccess access(Identity identity) {
        return new BrokerAccess(broker.url(), CLUSTER, signer.issue(identity), Trust.NONE);
    }

    private BrokerLink link(Identity identity) throws IOException {
        BrokerLink link = BrokerLink.open(access(identity));
        opened.add(0, link);
        return link;
    }

    /** The broker takes one connection's messages in order. */
    private void awaitDriversMessages() {
        head.listen(QueueAddress.DRIVER_REPORTS, String.class, report -> received.add(report.message()));
        await().until(() -> {
            driver.send(QueueAddress.DRIVER_REPORTS, "last");
            return received.contains("last");
        });
    }

    @Test
    void aQueueThatNobodyReadsDoesNotHoldTheHeadUp() throws IOException {
        NodeName node = new NodeName("n1");
        link(Identity.of(node)).listen(QueueAddress.agent(node), String.class, order -> received.add(order.message()));
        long tooMany = Math.max(32, Runtime.getRuntime().maxMemory() >> 25) + 8;

        Threads.start("head", () -> {
            LongStream.range(0, tooMany).forEach(number -> head.send(QueueAddress.agent(new NodeName("n2")), MEGABYTE));
            head.send(QueueAddress.agent(node), "order");
        });

        await().atMost(Duration.ofSeconds(40)).until(() -> received.contains("order"));
    }

    @Test
    void aJobMakesNoQueues() {
        driver.send(QueueAddress.process(new ShareId(DRIVER.work(), 2)), "grant");
        head.send(QueueAddress.membership(new WorkId(8)), "members");
        awaitDriversMessages();

        assertThat(broker.queues()).noneMatch(queue -> queue.name().startsWith("ducc.job."));
    }

    @Test
    void aRunnerThatDoesNotReadHoldsNoSenderUp() throws Exception {
        ShareId process = new ShareId(DRIVER.work(), 2);
        CompletableFuture<Void> done = new CompletableFuture<>();
        try (RawRunner stalled = new RawRunner(access(Identity.of(process, Role.WORKER)), frame -> done.join())) {
            try {
                stalled.attach(Identity.of(process, Role.WORKER), signer);
                head.listen(QueueAddress.DRIVER_REPORTS, String.class, report -> received.add(report.message()));

                await().atMost(Duration.ofSeconds(40)).until(() -> {
                    IntStream.range(0, 4).forEach(number -> driver.send(QueueAddress.process(process), MEGABYTE));
                    return broker.queues().stream()
                            .anyMatch(queue -> queue.name().startsWith("ducc.runner.") && queue.messages() > 8);
                });
                driver.send(QueueAddress.DRIVER_REPORTS, "report");

                await().until(() -> received.contains("report"));
            } finally {
                done.complete(null);
            }
        }
    }

    @Test
    void aFloodOfReportsIsThinned() {
        IntStream.range(0, 20_000).forEach(number -> driver.send(QueueAddress.DRIVER_REPORTS, "report"));
        awaitDriversMessages();

        assertThat(received).hasSizeBetween(250, 19_000);
    }

    @Test
    void aReportThatLacksAFieldNeverReachesTheHead() {
        head.listen(QueueAddress.DRIVER_REPORTS, DriverReport.class, report -> received.add(report.message()));
        DriverReport whole = new DriverReport(DRIVER, 3, ItemCounts.NONE, 0, List.of(), null, false);

        driver.send(QueueAddress.DRIVER_REPORTS, new DriverReport(DRIVER, 1, null, 0, List.of(), null, false));
        driver.send(
                QueueAddress.DRIVER_REPORTS,
                new DriverReport(DRIVER, 2, ItemCounts.NONE, 0, Collections.singletonList(null), null, false));
        driver.send(
                QueueAddress.DRIVER_REPORTS,
                new DriverReport(DRIVER, 2, ItemCounts.NONE, 0, List.of(), new DriverReport.Outcome(null, ""), false));
        driver.send(QueueAddress.DRIVER_REPORTS, whole);

        await().until(() -> received.contains(whole));
        assertThat(received).containsExactly(whole);
    }
}
