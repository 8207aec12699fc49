package pintail.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.NODE;
import static pintail.agent.Fixtures.config;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Json;
import pintail.protocol.Secret;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.node.ToAgent;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.TokenSigner;
import pintail.transport.broker.EmbeddedBroker;
import pintail.transport.process.KernelFiles;

/** Agents as real processes, a real broker, and the test in the part of the head. */
abstract class AgentFixture {
    @TempDir
    Path folder;

    @TempDir
    Path home;

    final TokenSigner signer = new TokenSigner("the cluster's key".getBytes(UTF_8), InstantSource.system());
    final UUID cluster = UUID.randomUUID();
    final List<NodeReport> reports = new CopyOnWriteArrayList<>();
    final List<AgentReply> replies = new CopyOnWriteArrayList<>();
    EmbeddedBroker broker;
    BrokerLink head;
    /** The first report of the latest agent. */
    NodeReport hello;

    private final List<Process> agents = new ArrayList<>();
    private long sequence;

    @BeforeEach
    void startCluster() throws IOException {
        startHead(0, 1);
        configure(signer.issue(Identity.of(NODE)));
    }

    void startHead(int port, long epoch) throws IOException {
        broker = new EmbeddedBroker(port, signer);
        head = BrokerLink.open(new BrokerAccess(broker.url(), cluster, signer.issue(Identity.HEAD), Trust.NONE), epoch);
        head.listen(QueueAddress.NODE_REPORTS, NodeReport.class, received -> reports.add(received.message()));
        head.listen(QueueAddress.AGENT_REPLIES, AgentReply.class, received -> replies.add(received.message()));
    }

    void stopHead() throws IOException {
        head.close();
        broker.close();
    }

    void configure(Secret credential) throws IOException {
        Files.writeString(
                folder.resolve(AgentConfig.FILE),
                Json.write(config(new BrokerAccess(broker.url(), cluster, credential, Trust.NONE), true)));
    }

    @AfterEach
    void stopCluster() throws Exception {
        for (Process agent : agents) {
            agent.destroyForcibly().waitFor();
        }
        OrphanCleanup.run(folder, NODE);
        stopHead();
    }

    Process spawn(List<String> prefix, String... options) throws IOException {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx96m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dpintail.lib=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                AgentMain.class.getName(),
                folder.toString()));
        command.addAll(List.of(options));
        Process agent = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
        agents.add(agent);
        return agent;
    }

    Process startAgent(String... prefix) throws IOException {
        Set<UUID> earlier = reports.stream().map(NodeReport::session).collect(Collectors.toSet());
        Process agent = spawn(List.of(prefix));
        // An emulated machine needs its cores for the JVM that starts, and on a busy host it needs minutes.
        hello = soon().pollInterval(Duration.ofMillis(200))
                .atMost(Duration.ofMinutes(6))
                .failFast(() -> assertThat(agent.isAlive())
                        .as(KernelFiles.read(folder.resolve("log")))
                        .isTrue())
                .until(
                        () -> reports.stream()
                                .filter(report -> !earlier.contains(report.session()))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        return agent;
    }

    ShareOrder order(String id, String script) {
        return new ShareOrder(ShareId.parse(id), new Draft(home, "sh", "-c", script).launch(), null, false);
    }

    void snapshot(ShareOrder... orders) {
        head.send(
                QueueAddress.agent(NODE),
                new ToAgent.Orders(hello.session(), ++sequence, true, List.of(orders), List.of(), null, List.of()));
    }

    NodeReport report(Predicate<NodeReport> wanted) {
        return soon().until(
                        () -> reports.stream()
                                .filter(report -> report.session().equals(hello.session()))
                                .filter(wanted)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    ShareStatus status(ShareOrder order, Predicate<ShareStatus> wanted) {
        Predicate<ShareStatus> match = share -> share.id().equals(order.id()) && wanted.test(share);
        return report(report -> report.shares().stream().anyMatch(match)).shares().stream()
                .filter(match)
                .findFirst()
                .orElseThrow();
    }

    long pid(ShareOrder order) {
        return status(order, share -> share.pid() != null).pid();
    }

    ShareStatus.End end(ShareOrder order) {
        return status(order, share -> share.end() != null).end();
    }
}
