package pintail.jobdriver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.BrokerAccess;
import pintail.protocol.HostPort;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.WorkId;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.work.FolderProof;
import pintail.protocol.work.Program;
import pintail.protocol.work.Role;
import pintail.protocol.work.UserContext;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.TokenSigner;
import pintail.transport.broker.EmbeddedBroker;

/** A sidecar on a real broker, with the test as its head and its agent. */
class ServiceSidecarTest {
    private static final UUID WORK = UUID.randomUUID();

    @TempDir
    Path home;

    private final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());
    private final BlockingQueue<InstanceReport> reports = new LinkedBlockingQueue<>();
    private EmbeddedBroker broker;
    private BrokerLink head;
    private TestRunner runner;
    private TestRunner.Share sidecar;
    private int launches;
    private String lock;

    @BeforeEach
    void startHead() throws IOException {
        broker = new EmbeddedBroker(broker == null ? 0 : broker.port(), signer);
        head = BrokerLink.open(access(Identity.HEAD), 1);
        head.listen(QueueAddress.INSTANCE_REPORTS, InstanceReport.class, received -> reports.add(received.message()));
    }

    private void stopHead() throws IOException {
        head.close();
        broker.close();
        reports.clear();
    }

    @AfterEach
    void stopAll() throws IOException {
        runner.close();
        stopHead();
    }

    private BrokerAccess access(Identity identity) {
        return new BrokerAccess(broker.url(), Fixtures.CLUSTER, signer.issue(identity), Trust.NONE);
    }

    private void launch(Program program, HostPort address, Check.Probe probe, Duration interval) throws IOException {
        var environment = new TreeMap<>(Fixtures.context(home).environment());
        environment.put("DUCC_IP", "::1");
        ShareId share = new ShareId(new WorkId(7), ++launches);
        BrokerAccess access = access(Identity.of(share, Role.WORKER));
        var spec = new InstanceSpec(program, address, new Check(probe, interval, Duration.ofSeconds(30), 3), lock);
        runner = runner == null ? new TestRunner(home) : runner;
        sidecar = runner.start(
                share,
                WORK,
                access,
                new UserContext(home.toString(), environment, 18, false, false, FolderProof.NONE),
                new Launch.Instance(spec, access.credential()));
    }

    private InstanceReport report(Predicate<InstanceReport> wanted) {
        return await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(60))
                .until(reports::poll, report -> report != null && wanted.test(report));
    }

    private List<String> log() throws IOException {
        return TestRunner.logsIn(home.resolve("logs/7")).lines().toList();
    }

    @Test
    void itFollowsItsProgramsHealthAcrossARestartOfTheHead() throws IOException, InterruptedException {
        lock = home.resolve("web.lock").toString();
        launch(
                new Program.Command(
                        List.of("sh", "-c", "echo \"$0 $DUCC_PORT\"; cat; exec sleep 120", "{host}:{port}")),
                null,
                new Check.Command("test -e well -a $DUCC_PORT = {port}"),
                Duration.ofMillis(50));
        InstanceReport first = report(report -> report.checks().streak() > 0);
        assertThat(home.resolve("logs/7/7-POP-n1-" + first.pid() + ".log")).exists();
        assertThat(first.address().host()).isEqualTo("[::1]");

        Files.createFile(home.resolve("well"));
        report(report -> report.checks().streak() == 0);
        stopHead();
        Files.delete(home.resolve("well"));
        startHead();
        assertThat(report(report -> report.checks().streak() > 1).checks().note())
                .isEqualTo("exit code 1");
        Files.createFile(home.resolve("well"));
        assertThat(report(report -> report.checks().streak() == 0).pid()).isEqualTo(first.pid());
        assertThat(log())
                .contains(first.address() + " " + first.address().port())
                .filteredOn(line -> line.startsWith("ducc: "))
                .containsExactly(
                        "ducc: the health check passes",
                        "ducc: the health check fails: exit code 1",
                        "ducc: the health check passes again");

        ProcessHandle.of(first.pid()).orElseThrow().destroyForcibly();
        assertThat(sidecar.exitCode()).isEqualTo(137);
    }

    @Test
    void aSuccessorWaitsForAProgramThatHasOutlivedItsSidecar() throws IOException, InterruptedException {
        lock = home.resolve("db.lock").toString();
        Program program = new Program.Command(List.of("sleep", "120"));
        launch(program, null, new Check.Command("true"), Duration.ofMillis(50));
        ProcessHandle orphan = ProcessHandle.of(
                        report(report -> report.checks().count() > 0).pid())
                .orElseThrow();
        try {
            sidecar.forget();
            launch(program, null, new Check.Command("true"), Duration.ofMillis(50));

            assertThat(report(InstanceReport::lockedOut).pid()).isNull();
        } finally {
            orphan.destroy();
        }
        assertThat(report(report -> report.pid() != null).pid()).isNotEqualTo(orphan.pid());
    }

    @Test
    void itsProgramStartsAndEndsItWithNoBroker() throws IOException, InterruptedException {
        stopHead();
        launch(new Program.Shell("port=7; exit ${port}"), null, new Check.Alive(), Duration.ofHours(1));

        assertThat(sidecar.exitCode()).isEqualTo(7);
        assertThat(log()).isEmpty();
        assertThat(Files.getPosixFilePermissions(home.resolve("logs")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void itRepeatsItselfAndOnSigtermWaitsForItsProgram() throws IOException, InterruptedException {
        launch(
                new Program.Shell("trap 'sleep 0.3; exit 5' TERM; for i in {1..1200}; do sleep 0.1; done"),
                null,
                new Check.Alive(),
                Duration.ofHours(1));
        InstanceReport passed = report(report -> report.checks().count() > 0);
        assertThat(passed.checks()).isEqualTo(new InstanceReport.Checks(1, 0, 0, "", null, null));
        assertThat(report(report -> true)).isEqualTo(passed);

        sidecar.stop(ShareOrder.StopMode.TERMINATE);
        ProcessHandle.of(passed.pid()).orElseThrow().destroy();
        assertThat(sidecar.exitCode()).isEqualTo(5);
    }

    @Test
    void aProgramThatCannotStartIsReportedUntilTheSidecarIsStopped() throws IOException, InterruptedException {
        launch(new Program.Command(List.of("./absent")), null, new Check.Alive(), Duration.ofHours(1));

        String why = "the program ./absent does not exist";
        assertThat(report(report -> true))
                .isEqualTo(new InstanceReport(null, null, InstanceReport.Checks.NONE, why, false));
        assertThat(log()).containsExactly("ducc: " + why);
        sidecar.stop(ShareOrder.StopMode.TERMINATE);
        assertThat(sidecar.exitCode()).isZero();
    }

    @Test
    void aServiceThatRunsElsewhereIsOnlyChecked() throws IOException, InterruptedException {
        HostPort address = new HostPort("127.0.0.1", broker.port());
        launch(
                null,
                address,
                new Check.Command("test {port} = " + broker.port() + " -a -z \"$DUCC_PORT\""),
                Duration.ofHours(1));

        assertThat(report(report -> report.checks().count() > 0))
                .isEqualTo(new InstanceReport(
                        address, null, new InstanceReport.Checks(1, 0, 0, "", null, null), null, false));
        sidecar.stop(ShareOrder.StopMode.TERMINATE);
        assertThat(sidecar.exitCode()).isZero();
    }
}
