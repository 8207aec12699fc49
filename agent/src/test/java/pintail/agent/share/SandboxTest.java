package pintail.agent.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.NOBODY;
import static pintail.agent.Fixtures.chmod;
import static pintail.agent.Fixtures.needRoot;
import static pintail.agent.Fixtures.soon;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.agent.Draft;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.work.Fetch;

/** Where a framework's program starts, and how its files get there. */
class SandboxTest extends NodeFixture {
    private final CountDownLatch stalled = new CountDownLatch(1);
    private final CountDownLatch over = new CountDownLatch(1);
    private HttpServer server;
    private String site;

    @Override
    boolean cgroups() {
        return false;
    }

    @BeforeEach
    void serveHome() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            Path file = home.resolve(exchange.getRequestURI().getPath().substring(1));
            exchange.sendResponseHeaders(Files.exists(file) ? 200 : 404, 0);
            if (Files.exists(file)) {
                Files.copy(file, exchange.getResponseBody());
            }
            exchange.close();
        });
        server.createContext("/moved", exchange -> {
            exchange.getResponseHeaders()
                    .add("Location", exchange.getRequestURI().getQuery());
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/stalls", exchange -> {
            exchange.sendResponseHeaders(200, 10);
            exchange.getResponseBody().flush();
            stalled.countDown();
            soon().until(() -> over.getCount() == 0);
        });
        server.start();
        site = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stopServing() {
        over.countDown();
        server.stop(0);
    }

    private static Fetch plain(Object uri) {
        return new Fetch(uri.toString(), null, false, false);
    }

    private String failure(Draft draft) {
        ShareStatus.End end = run(draft).end();
        assertThat(end.cause()).isEqualTo(ShareStatus.Cause.LAUNCH_FAILED);
        return end.detail();
    }

    private String failure(Fetch fetch) {
        return failure(command("true").asFrameworkProgram(fetch));
    }

    @Test
    void itStartsInAFreshFolderThatItsVariablesName() throws IOException {
        Draft draft = sh("pwd; echo $DUCC_SANDBOX; echo $MESOS_SANDBOX; ls -A; touch old")
                .environment(Map.of("MESOS_SANDBOX", ""))
                .in(home.resolve("absent"))
                .asFrameworkProgram();
        ShareStatus first = run(draft);
        String sandbox = first.logDirectory() + "/1";
        assertThat(log(first).lines()).containsExactly(sandbox, sandbox, sandbox);

        Files.createDirectories(Path.of(first.logDirectory(), "2", "from before a restore"));
        assertThat(log(ended(begin(new ShareId(first.id().work(), 2), draft))).lines())
                .hasSize(3);
        assertThat(log(run(sh("echo ${MESOS_SANDBOX-unset}").asFrameworkProgram())))
                .isEqualTo("unset\n");
    }

    @Test
    void filesComeFromPathsAndUrlsWhateverTheirNames() throws IOException {
        Path odd = Files.writeString(home.resolve("-$(touch x) 'é' *"), "odd\n");
        Files.writeString(home.resolve("a b"), "spaced\n");
        ShareStatus status = run(sh("find . -type f | LC_ALL=C sort; cat ./-* 'a b' sub/dir/c moved")
                .asFrameworkProgram(
                        plain(odd),
                        plain(site + "/a%20b?key=[1]"),
                        new Fetch(home.resolve("a b").toUri().toString(), "sub/dir/c", true, false),
                        plain(site + "/moved?/a%2520b")));
        assertThat(log(status).lines())
                .containsExactly(
                        "./" + odd.getFileName(),
                        "./a b",
                        "./moved",
                        "./sub/dir/c",
                        "odd",
                        "spaced",
                        "spaced",
                        "spaced");
    }

    @Test
    void aRelativeProgramIsLookedForInTheSandboxFirst() throws IOException {
        Files.writeString(home.resolve("date"), "#!/bin/sh\necho mine \"$@\"");
        Fetch program = new Fetch(site + "/date", null, false, true);
        assertThat(log(run(command("date", "a").asFrameworkProgram(program)))).isEqualTo("mine a\n");
        assertThat(log(run(command("./date").asFrameworkProgram(program)))).isEqualTo("mine\n");
        assertThat(failure(command("run").asFrameworkProgram(new Fetch(site + "/date", "run", false, false))))
                .startsWith("program ./run is not executable");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.tar", "a:b.tar.gz", "a.tgz", "a.tar.bz2", "a.tar.xz", "a*.zip", "a.JAR"})
    void archivesAreUnpackedOnRequest(String name) throws Exception {
        Path archive = home.resolve(name);
        if (name.contains(".t")) {
            Files.writeString(Files.createDirectory(home.resolve("in")).resolve("f"), "packed\n");
            assertThat(new ProcessBuilder("tar", "-caf", archive.toString(), "-C", home.toString(), "in")
                            .start()
                            .waitFor())
                    .isZero();
        } else {
            try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
                zip.putNextEntry(new ZipEntry("in/f"));
                zip.write("packed\n".getBytes(UTF_8));
            }
        }
        ShareStatus status = run(sh("find . -type f | LC_ALL=C sort; cat in/f")
                .asFrameworkProgram(
                        new Fetch(archive.toString(), null, true, false),
                        new Fetch(site + "/" + name, "lib/x", true, false),
                        new Fetch(archive.toString(), "whole", false, false)));
        assertThat(log(status).lines()).containsExactly("./in/f", "./lib/x/in/f", "./whole", "packed");
    }

    @Test
    void aFailureNamesTheFileAndTheCause() throws IOException {
        assertThat(failure(plain(home + "/absent")))
                .isEqualTo("cannot fetch " + home + "/absent: it does not exist on node n1");
        assertThat(failure(plain(home))).contains(home + ": it is not a regular file");
        assertThat(failure(plain(site.replace("//", "//me:hunter2@") + "/absent?key=hunter2")))
                .contains("cannot fetch " + site + "/absent: ", "404")
                .doesNotContain("hunter2");
        Path text = Files.writeString(home.resolve("text.tgz"), "not an archive");
        assertThat(failure(new Fetch(text.toString(), null, true, false))).contains("cannot fetch " + text, "gzip");
        assertThat(failure(plain(site + "/moved?file://" + text))).contains("/moved: ", "\"file\"");
        assertThat(failure(plain(site + "/a\"\noutput = \"x"))).contains("like %20");
        assertThat(failure(plain("relative"))).contains("give an absolute path");
        assertThat(failure(plain(site + "/"))).contains("needs a file name");
    }

    @Test
    void nothingIsPutOutsideTheSandbox() throws IOException {
        Path archive = home.resolve("a.zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry("../out"));
        }
        for (String name : List.of("../out", "a/../../out", home + "/out")) {
            assertThat(failure(new Fetch(archive.toString(), name, false, false)))
                    .contains("leaves the sandbox");
        }
        assertThat(log(run(command("ls").asFrameworkProgram(new Fetch(archive.toString(), null, true, false)))))
                .isEqualTo("out\n");
        assertThat(home.resolve("ducc/logs/4/out")).doesNotExist();
        assertThat(home.resolve("out")).doesNotExist();
    }

    @Test
    void aStalledDownloadTimesOut() {
        assertThat(failure(command("true")
                        .environment(Map.of("DUCC_FETCH_STALL_SECONDS", "1"))
                        .asFrameworkProgram(plain(site + "/stalls"))))
                .contains("/stalls: ", "too slow");
    }

    @Test
    void aStopEndsADownload() throws InterruptedException {
        ShareId id = begin(command("true").asFrameworkProgram(plain(site + "/stalls")));
        stalled.await();
        shares.forget(id);
        soon().until(() -> shares.ids().isEmpty());
        assertThat(ProcessHandle.current().descendants())
                .noneMatch(process -> process.info().command().orElse("").endsWith("/curl"));
    }

    @Test
    void filesAreReadAndWrittenWithTheUsersRights() throws IOException {
        needRoot();
        Path file = chmod(Files.writeString(home.resolve("file"), "text"), "rw-------");
        assertThat(failure(command("true").user(NOBODY).asFrameworkProgram(plain(file))))
                .contains("it is not readable by user nobody");
        chmod(file, "rw-r--r--");
        assertThat(log(run(command("stat", "-c", "%U", ".", "file").user(NOBODY).asFrameworkProgram(plain(file)))))
                .isEqualTo("nobody\nnobody\n");
    }
}
