package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.Installation;
import pintail.system.support.Needs;
import pintail.system.support.Outcome;
import pintail.system.support.Sandbox;
import pintail.system.support.Shell;

/** The release's archive, in the places where people put it. */
@Extended
class InstallIT {
    private static final Path JAVAS = Path.of("/usr/lib/jvm");

    /** Java SE, and those of the JDK's own modules that Pintail uses. Every vendor's JRE has them. */
    private static final String JRE_MODULES =
            "java.se,jdk.crypto.ec,jdk.httpserver,jdk.management,jdk.net,jdk.security.auth,jdk.unsupported";

    @TempDir
    Path folder;

    @BeforeEach
    void openToAll() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    @ParameterizedTest(name = "Java {0}")
    @ValueSource(ints = {17, 25})
    void theDemoRunsFromAReadOnlyFolderThroughALinkWithOnlyAJre(int release) throws IOException {
        Path jdk = jdk(release);
        Path installed = Installation.unpackInto(folder.resolve("Pintail für alle"));
        try (Sandbox sandbox = new Sandbox(installed)) {
            sandbox.shell()
                    .in(folder)
                    .with("JDK", jdk.toString())
                    .bash("""
                            set -e
                            "$JDK/bin/jlink" --add-modules %s --output jre
                            mkdir links && ln -s "$PWD"/Pintail*/bin/ducc "$PWD"/jre/bin/java links
                            chmod -R a+rX jre links && chmod -R a-w Pintail*
                            """.formatted(JRE_MODULES))
                    .succeeded();
            Shell user = (Needs.isRoot() ? sandbox.secondUser() : sandbox.shell())
                    .without("JAVA_HOME")
                    .with("LANG", "C")
                    .with("PATH", folder.resolve("links") + ":/usr/bin:/bin");

            user.bash("ducc up --port 0").succeeded();
            Outcome demo = user.bash("ducc demo").succeeded();

            WorkView job = user.ducc("status last --json").json(WorkView.class);
            assertThat(job.status().completion()).isEqualTo(Completion.EndOfJob);
            assertThat(job.items().done()).isGreaterThan(10);
            assertThat(demo.out())
                    .contains(Api.of(user).url(), Long.toString(job.items().done()));
            assertThat(demo.err()).contains(folder.toRealPath().resolve("jre").toString());
            assertThat(demo.err() + user.ducc("logs last").out()).doesNotContainIgnoringCase("warning");
            assertThat(installed.resolve("cache")).doesNotExist();
            user.ducc("down").succeeded();
        }
    }

    @Test
    void theBuildRecordsTheClassesThatEachJvmLoads() {
        Map.of(
                        "entrypoint", "pintail/entrypoint/Ducc",
                        "head", "pintail/head/HeadMain",
                        "agent", "pintail/agent/AgentMain",
                        "job-driver", "pintail/jobdriver/RunnerMain")
                .forEach((jvm, main) -> assertThat(
                                linesOf(Installation.shared().resolve("classlists/" + jvm + ".classlist")))
                        .contains(main)
                        .hasSizeGreaterThan(1000));
    }

    @Test
    void upAsRootWarnsWhenOtherUsersCannotReachIt() throws IOException {
        Needs.root();
        Path installed = Installation.unpackInto(folder.resolve("closed"));
        Files.setPosixFilePermissions(installed, PosixFilePermissions.fromString("rwx------"));
        try (Sandbox sandbox = new Sandbox(installed)) {
            // Class archives would cost more than one start gains.
            sandbox.shell().in(installed).bash("rm classlists/*").succeeded();

            assertThat(sandbox.shell().ducc("up --port 0").succeeded().err())
                    .contains("other users", installed.toString());
        }
    }

    private static Path jdk(int release) throws IOException {
        Optional<Path> found;
        try (Stream<Path> homes = Files.isDirectory(JAVAS) ? Files.list(JAVAS) : Stream.empty()) {
            found = homes.filter(home -> home.getFileName().toString().matches(".*-" + release + "(-.*)?"))
                    .filter(home -> Files.isExecutable(home.resolve("bin/jlink")))
                    .findFirst();
        }
        Needs.that(found.isPresent(), "needs JDK " + release + " in " + JAVAS);
        return found.orElseThrow();
    }
}
