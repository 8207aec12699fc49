package pintail.jobdriver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Json;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.WorkId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.job.DriverReport.Outcome;
import pintail.protocol.job.JobMembership;
import pintail.protocol.job.JobStartupConfig;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.ItemResult;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.Program;
import pintail.protocol.work.Role;
import pintail.protocol.work.WorkFolder;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.Threads;
import pintail.transport.TokenSigner;
import pintail.transport.broker.EmbeddedBroker;

/** One job on a real broker, with the test as its head and its agent. Its parts run in this JVM or in their own. */
final class TestJob implements AutoCloseable {
    private static final WorkId JOB = new WorkId(7);

    final WorkFolder folder;
    private final Path home;
    private final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());
    private final ByteArrayOutputStream logged = new ByteArrayOutputStream();
    private final Map<Integer, JobMembership.Member> members = new ConcurrentSkipListMap<>();
    private final List<Runnable> cleanups = new ArrayList<>();
    private EmbeddedBroker broker;
    private volatile BrokerLink head;
    private long epoch;
    private long membershipVersion;
    private int highestNumber;
    private volatile ShareId driver;
    private volatile DriverReport report;
    private JobSpec spec;
    private Program program;

    TestJob(Path home) throws IOException {
        this.home = home;
        folder = Fixtures.workFolder(home);
        startHead(new EmbeddedBroker(0, signer));
    }

    private void startHead(EmbeddedBroker started) throws IOException {
        broker = started;
        head = BrokerLink.open(access(Identity.HEAD), ++epoch);
        head.listen(QueueAddress.DRIVER_REPORTS, DriverReport.class, received -> {
            if (received.message().driver().equals(driver)) {
                report = received.message();
                sendMembership();
            }
        });
    }

    /** All that the broker held is lost. */
    void restartHead() throws IOException {
        head.close();
        broker.close();
        // A command that this JVM is just starting holds a copy of the old socket for a moment.
        startHead(await().atMost(Duration.ofSeconds(60))
                .pollInSameThread()
                .ignoreException(IOException.class)
                .until(() -> new EmbeddedBroker(broker.port(), signer), Objects::nonNull));
    }

    private BrokerAccess access(Identity identity) {
        return new BrokerAccess(broker.url(), Fixtures.CLUSTER, signer.issue(identity), Trust.NONE);
    }

    private synchronized void sendMembership() {
        if (driver != null) {
            long acknowledged = report == null ? 0 : report.version();
            head.send(
                    QueueAddress.membership(JOB),
                    new JobMembership(
                            driver,
                            ++membershipVersion,
                            acknowledged,
                            List.copyOf(members.values()),
                            highestNumber,
                            null,
                            null));
        }
    }

    void define(JobSpec jobSpec, Program jobProgram) {
        spec = jobSpec;
        program = jobProgram;
    }

    /** Runs the job with one job process, all in this JVM. */
    Outcome run(JobSpec jobSpec, Program jobProgram) throws IOException {
        define(jobSpec, jobProgram);
        start(Role.DRIVER);
        start(Role.WORKER);
        return outcome();
    }

    void start(Role role) throws IOException {
        JobStartupConfig config = config(role);
        ProcessLog log = new ProcessLog(new PrintStream(logged, true, UTF_8));
        JobComponent component = role == Role.DRIVER
                ? new DriverLoop(config, folder, log)
                : new JobProcess(config, Path.of(folder.path()), log);
        BrokerLink link = BrokerLink.open(config.broker());
        Thread thread = Threads.start("part", () -> {
            try (link) {
                component.run(link);
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
        });
        cleanups.add(() -> {
            component.drain();
            await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10)).until(() -> !thread.isAlive());
        });
    }

    /** In a JVM of its own, with the heap and the signal handling that an agent gives it. */
    Process launch(Role role) throws IOException {
        JobStartupConfig config = config(role);
        ProcessBuilder builder = new ProcessBuilder(
                        "env",
                        "--default-signal",
                        ProcessHandle.current().info().command().orElseThrow(),
                        role == Role.DRIVER ? "-Xmx128m" : "-Xmx" + (56 + 8 * spec.pipelines()) + "m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        (role == Role.DRIVER ? DriverMain.class : JobProcessMain.class).getName())
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        Path.of(folder.path(), config.share().number() + ".log").toFile());
        builder.environment().put(JobStartupConfig.FOLDER_VARIABLE, folder.path());
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(Json.write(config).getBytes(UTF_8));
        }
        cleanups.add(() -> {
            Fixtures.killTree(process.toHandle());
            process.onExit().join();
        });
        return process;
    }

    private synchronized JobStartupConfig config(Role role) {
        ShareId share = new ShareId(JOB, ++highestNumber);
        if (role == Role.DRIVER) {
            driver = share;
            report = null;
        } else {
            stand(share.number(), JobMembership.MemberState.ACTIVE, "");
        }
        return new JobStartupConfig(
                share,
                Fixtures.NODE,
                folder.work(),
                access(Identity.of(share, role)),
                Fixtures.context(home),
                program,
                spec,
                0,
                Duration.ofSeconds(1));
    }

    void stand(int number, JobMembership.MemberState standing, String reason) {
        members.put(number, new JobMembership.Member(number, Fixtures.NODE, standing, reason));
        sendMembership();
    }

    DriverReport awaitReport(Predicate<DriverReport> wanted) {
        return await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(90))
                .until(() -> report, latest -> latest != null && wanted.test(latest));
    }

    /** Runs the job with one job process, which is expected to say why it cannot start. */
    String initializationFailure(JobSpec jobSpec, Program jobProgram) throws IOException {
        define(jobSpec, jobProgram);
        start(Role.DRIVER);
        start(Role.WORKER);
        return awaitReport(latest ->
                        latest.processes().stream().anyMatch(process -> process.initializationFailure() != null))
                .processes()
                .get(0)
                .initializationFailure();
    }

    Outcome outcome() {
        return awaitReport(latest -> latest.outcome() != null).outcome();
    }

    ItemCounts counts() {
        return report.counts();
    }

    List<ItemResult> results() throws IOException {
        return Fixtures.results(folder);
    }

    /** Of the parts in this JVM. */
    String log() {
        return logged.toString(UTF_8);
    }

    void stopParts() {
        cleanups.forEach(Runnable::run);
        cleanups.clear();
    }

    @Override
    public void close() throws IOException {
        stopParts();
        head.close();
        broker.close();
    }
}
