package pintail.jobdriver.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.child.ProgramLauncher;
import pintail.jobdriver.child.Spawner;
import pintail.protocol.HostPort;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.transport.Threads;

class ProbeTest {
    private static final Duration PATIENT = Duration.ofSeconds(30);
    private static final Duration HASTY = Duration.ofMillis(300);

    @TempDir
    Path home;

    private final List<String> request = new CopyOnWriteArrayList<>();
    private ServerSocket server;

    @BeforeEach
    void listen() throws IOException {
        server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    private ProbeResult check(Check.Probe probe, Duration timeout) throws InterruptedException {
        var address = new HostPort("127.0.0.1", server.getLocalPort());
        try (Spawner spawner = Fixtures.spawner(home)) {
            var instance = new MonitoredInstance(
                    new ProgramLauncher(Fixtures.context(home)), Map.of(), List.of(spawner), address, null, 0);
            return Probe.of(new Check(probe, PATIENT, timeout, 1), instance).check();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private ProbeResult get(Duration timeout) throws InterruptedException {
        return check(new Check.Url("http://{host}:{port}/health"), timeout);
    }

    /** Answers one request, and then repeats {@code drip}, if any, until the client hangs up. */
    private Thread serve(String answer, String drip) {
        return Threads.start("server", () -> {
            try (Socket client = server.accept()) {
                new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .forEach(request::add);
                client.getOutputStream().write(answer.getBytes(UTF_8));
                for (int drops = 0; !drip.isEmpty() && drops < 3000; drops++) {
                    client.getOutputStream().write(drip.getBytes(UTF_8));
                    Thread.sleep(20);
                }
            } catch (IOException | InterruptedException hungUp) {
                request.add("hung up");
            }
        });
    }

    @Test
    void anHttpAnswerMayAskAndInform() throws InterruptedException {
        serve("HTTP/1.1 200 OK\r\n\r\n{\"instances\": \"+1\",\n \"info\": \"busy\"}", "");

        assertThat(get(PATIENT)).isEqualTo(new ProbeResult(true, "busy", new InstanceReport.Ask(1, true)));
        assertThat(request).contains("GET /health HTTP/1.1", "Connection: close");
    }

    @ParameterizedTest
    @CsvSource({"204,''", "302,''", "399,''", "400,status 400", "401,status 401", "500,status 500"})
    void theStatusDecidesAndNoRedirectIsFollowed(int status, String note) throws InterruptedException {
        serve("HTTP/1.1 " + status + " X\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n", "");

        assertThat(get(PATIENT)).isEqualTo(new ProbeResult(note.isEmpty(), note, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"X-Slow: ", "\r\n", "Content-Length: 9999\r\n\r\n", "Transfer-Encoding: chunked\r\n\r\nfff\r\n"})
    void aServerThatDripsIsHungUpOn(String rest) throws InterruptedException {
        serve("HTTP/1.1 200 OK\r\n" + rest, "x");

        assertThat(get(Duration.ofMillis(700))).isEqualTo(ProbeResult.failed("no answer within 700ms"));
        await().until(() -> request.contains("hung up"));
    }

    @Test
    void anEndlessBodyIsReadOnlyInPart() throws InterruptedException {
        serve("HTTP/1.1 200 OK\r\n\r\n", "x".repeat(50_000));

        assertThat(get(PATIENT)).isEqualTo(ProbeResult.PASSED);
    }

    @Test
    void aSilentServerPassesOnlyATcpCheckAndAClosedOneNone() throws IOException, InterruptedException {
        var tcp = new Check.Url("tcp://{host}:{port}");
        assertThat(check(tcp, PATIENT)).isEqualTo(ProbeResult.PASSED);
        assertThat(get(HASTY).note()).isEqualTo("no answer within 300ms");
        assertThat(check(new Check.Url("https://{host}:{port}"), HASTY).note()).isEqualTo("no answer within 300ms");

        server.close();
        assertThat(check(tcp, PATIENT)).isEqualTo(ProbeResult.failed("connection refused"));
        assertThat(get(PATIENT)).isEqualTo(ProbeResult.failed("connection refused"));
    }

    @ParameterizedTest
    @CsvSource({
        "file:///x,is not an http",
        "http:/x,names no host",
        "tcp://{host},is not an address",
        "http://{host}/a b,Illegal character"
    })
    void aBadUrlFailsWithItsCause(String url, String cause) throws InterruptedException {
        assertThat(check(new Check.Url(url), PATIENT).note()).contains(cause);
    }

    @Test
    void aCommandsLastLineCountsHoweverMuchCameBefore() throws InterruptedException {
        String text =
                "seq 500000; port=$GREETING; echo \"{\\\"info\\\": \\\"${port} {port} $PWD\\\", \\\"instances\\\": 2}\"; echo; echo noise >&2";

        assertThat(check(new Check.Command(text), PATIENT))
                .isEqualTo(new ProbeResult(
                        true, "hello " + server.getLocalPort() + " " + home, new InstanceReport.Ask(2, false)));
    }

    @Test
    void aFailedCommandSaysWhyAndAsksNothing() throws InterruptedException {
        assertThat(check(new Check.Command("echo '{\"instances\": 2}'; echo broken >&2; exit 3"), PATIENT))
                .isEqualTo(ProbeResult.failed("exit code 3: broken"));
        assertThat(check(new Check.Command("echo a; echo b; false"), PATIENT).note())
                .isEqualTo("exit code 1: b");
    }

    @Test
    void aHungCommandIsKilledWithItsOrphans() throws IOException, InterruptedException {
        String text = "(sleep 60 & echo $! >pids); setsid sleep 60 & echo $! >>pids; wait";

        assertThat(check(new Check.Command(text), Duration.ofSeconds(1)).note()).isEqualTo("no answer within 1s");
        List<String> pids = Files.readAllLines(home.resolve("pids"));
        assertThat(pids).hasSize(2);
        // A zombie, which nobody may be there to reap, has no executable.
        await().until(() -> pids.stream().noneMatch(pid -> Files.exists(Path.of("/proc", pid, "exe"))));
    }
}
