package pintail.jobdriver.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.child.CommandRun.End;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.UserName;
import pintail.protocol.work.FolderProof;
import pintail.protocol.work.UserContext;
import pintail.transport.process.BackgroundProcesses;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessStat;

/** A command behaves as one that was started directly would, under either shell that {@code /bin/sh} may be. */
@Timeout(60)
@ParameterizedClass
@ValueSource(strings = {"/bin/sh", "/bin/bash --posix"})
class ChildProcessTest {
    private static final String AWKWARD = "café 🦆 $(id) `id` '\"\\ \u0081\u0082\u0083\u0088 \u0001\u007f\n";

    @Parameter
    String shell;

    @TempDir
    Path home;

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private BackgroundProcesses.Timeouts background = BackgroundProcesses.Timeouts.DEFAULT;
    private Spawner spawner;

    private record Ran(End end, Integer code, String stdout, String stderr) {}

    @BeforeEach
    void startSpawner() {
        spawner = Fixtures.spawner(shell, Fixtures.context(home));
    }

    @AfterEach
    void stopSpawner() throws IOException {
        spawner.close();
    }

    private void restartWith(Map<String, String> environment) throws IOException {
        spawner.close();
        spawner = Fixtures.spawner(
                shell,
                new UserContext(home.toString(), new TreeMap<>(environment), 027, false, false, FolderProof.NONE));
    }

    private static Command command(String... words) {
        return new Command(List.of(words));
    }

    private static Command sh(String text) {
        return command("/bin/sh", "-c", text);
    }

    private Ran run(Command command) throws Exception {
        try (ChildProcess child = spawner.run(command)) {
            return watch(child, null);
        }
    }

    private Ran watch(ChildProcess child, Duration timeout) throws Exception {
        CommandRun run = new CommandRun(child, new byte[1 << 16], new ProcessLog(new PrintStream(log, true, UTF_8)));
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        End end = run.await(stdout, new CommandRun.Bounds(timeout, 1 << 20, background, () -> false));
        if (end != End.EXITED) {
            run.stop(Duration.ofMillis(300));
        }
        await().pollDelay(Duration.ZERO).pollInSameThread().until(() -> child.awaitExit(0));
        return new Ran(end, run.exitCode(), stdout.toString(UTF_8), run.stderr());
    }

    @Test
    void argumentsArriveAsTheyAre() throws Exception {
        assertThat(run(command("/usr/bin/printf", "%s|", AWKWARD, "", "-n", "a=b", "*")).stdout)
                .isEqualTo(AWKWARD + "||-n|a=b|*|");
        assertThatIOException().isThrownBy(() -> spawner.run(command("/bin/echo", "cut\0short")));
    }

    @Test
    void variablesArriveAsTheyAreEvenThoseThatAShellWouldDropOrChange() throws Exception {
        Map<String, String> variables = new TreeMap<>();
        Stream.of(
                        "PLAIN",
                        "not a.name",
                        "BASH_FUNC_module%%",
                        "OPTIND",
                        "UID",
                        "IFS",
                        "RANDOM",
                        "SHELLOPTS",
                        "PS1",
                        "PWD",
                        "PINTAIL_0",
                        "-u")
                .forEach(name -> variables.put(name, AWKWARD));
        restartWith(variables);
        Command env = command("/usr/bin/env", "-0");

        for (String output : List.of(
                run(env).stdout,
                spawner.start(env, Spawner.Streams.MERGED_OUTPUT).readOutput())) {
            assertThat(output.split("\0", -1))
                    .filteredOn(entry -> !entry.matches("|(_|SHLVL|DUCC_RUN_MARK)=.*"))
                    .containsExactlyInAnyOrderElementsOf(variables.keySet().stream()
                            .map(name -> name + "=" + AWKWARD)
                            .toList());
        }
    }

    @Test
    void theUmaskAndTheLimitsBindCommandsButNotTheSpawner() throws Exception {
        restartWith(Map.of("DUCC_RLIMIT_NOFILE", "9"));
        spawner.checkLimits(UserName.ROOT);

        assertThat(run(sh("umask; ulimit -Hn")).stdout).isEqualTo("0027\n9\n");

        restartWith(Map.of("DUCC_RLIMIT_NOFILE", "0"));
        assertThatThrownBy(() -> spawner.checkLimits(UserName.ROOT))
                .hasMessageStartingWith("the limit nofile=0 cannot be set");
    }

    @Test
    void aScriptWithoutShebangRunsInTheFolderWithNoInput() throws Exception {
        Fixtures.script(home.resolve("script"), "cat; pwd -P; echo \"$0 $1\" >&2; exit 200");
        assertThat(run(command("./script", "a b")))
                .isEqualTo(new Ran(End.EXITED, 200, home.toRealPath() + "\n", "./script a b\n"));
    }

    @Test
    void noDescriptorIsInheritedAndNoSignalBlocked() throws Exception {
        Command descriptors = command("/bin/ls", "/proc/self/fd");
        // The last is the one with which ls reads the folder.
        assertThat(run(descriptors).stdout).isEqualTo("0\n1\n2\n3\n");
        assertThat(spawner.start(descriptors, Spawner.Streams.MERGED_OUTPUT).readOutput())
                .isEqualTo("0\n1\n2\n3\n");
        Command signals = command("/bin/grep", "-E", "Sig(Blk|Ign)", "/proc/self/status");
        assertThat(run(signals).stdout).matches("(Sig...:\\s0+[01][08]0{7}\n){2}");
        assertThat(spawner.start(signals, Spawner.Streams.MERGED_OUTPUT).readOutput())
                .matches("(Sig...:\\s0+[01][08]0{7}\n){2}");
    }

    @Test
    void aSignalGivesItsExitCode() throws Exception {
        assertThat(run(sh("kill -9 $$"))).isEqualTo(new Ran(End.EXITED, 137, "", ""));
        assertThat(run(sh("kill -PIPE $$")).code).isEqualTo(141);
    }

    @Test
    void bothPipesAreReadToTheLastByte() throws Exception {
        Ran ran = run(sh("seq 100000 >&2; head -c 1048576 /dev/zero"));
        assertThat(ran.end).isEqualTo(End.EXITED);
        assertThat(ran.stdout.length()).isEqualTo(1 << 20);
        assertThat(ran.stderr)
                .startsWith("... ")
                .hasSize(4 + StderrCopier.TAIL_BYTES)
                .endsWith("\n100000\n");
        assertThat(run(command("/usr/bin/yes")).end).isEqualTo(End.TOO_MUCH_OUTPUT);
        assertThat(run(sh("echo next"))).isEqualTo(new Ran(End.EXITED, 0, "next\n", ""));
    }

    @Test
    void whatAFilterWritesAfterTheExitIsOutputToo() throws Exception {
        Ran ran = run(command(
                "/bin/bash", "-c", "exec > >(sleep 0.2; sort) 2> >(sleep 0.3; cat >&2); echo b; echo a; echo c >&2"));
        assertThat(ran).isEqualTo(new Ran(End.EXITED, 0, "a\nb\n", "c\n"));
    }

    @Test
    void aDaemonIsEndedEvenIfItHidesAndIgnoresSigtermButItsFilterFinishes() throws Exception {
        background = new BackgroundProcesses.Timeouts(Duration.ofMillis(300), Duration.ofSeconds(50));
        Ran ran = run(
                command("/bin/bash", "-c", "exec > >(sort); trap '' TERM; env -i setsid sleep 100 & echo b; echo a"));
        assertThat(ran).isEqualTo(new Ran(End.EXITED, 0, "a\nb\n", ""));
        assertThat(log.toString(UTF_8)).contains("still had the output open");
    }

    @Test
    void theWaitForADaemonDoesNotTimeOutACommandThatHasExited() throws Exception {
        background = new BackgroundProcesses.Timeouts(Duration.ofMillis(300), Duration.ofSeconds(50));
        try (ChildProcess child = spawner.run(sh("sleep 100 & echo done"))) {
            await().pollInSameThread().until(() -> child.awaitExit(0));
            assertThat(watch(child, Duration.ZERO)).isEqualTo(new Ran(End.EXITED, 0, "done\n", ""));
        }
    }

    @Test
    void aBackgroundComputationIsNoDaemonSoToCutItIsNoSuccess() throws Exception {
        background = new BackgroundProcesses.Timeouts(Duration.ZERO, Duration.ofSeconds(1));
        assertThat(run(sh("timeout 100 sha256sum /dev/zero &")).end).isEqualTo(End.OUTPUT_UNFINISHED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"setsid", "env -i"})
    void aTimeoutKillsTheOrphansOfACommandThatClosedItsPipesAndIgnoresSigterm(String hiding) throws Exception {
        Command command = sh(
                "exec >&- 2>&-; trap '' TERM; (" + hiding + " sleep 100 & echo $! > new); mv new sleeper; sleep 100");
        try (ChildProcess child = spawner.run(command)) {
            await().until(() -> Files.exists(home.resolve("sleeper")));
            assertThat(watch(child, Duration.ZERO)).isEqualTo(new Ran(End.TIMED_OUT, 137, "", ""));
        }
        assertThat(ProcessStat.of(
                        Long.parseLong(Files.readString(home.resolve("sleeper")).strip())))
                .isEmpty();
    }

    @Test
    void aFilterThatHasNoneOfThePipesIsWaitedForButADaemonIsLeftAlone() throws Exception {
        for (String word : List.of("first", "second")) {
            Ran ran = run(command(
                    "/bin/bash",
                    "-c",
                    "exec >/dev/null 2>&1; echo " + word + " > >(sleep 0.3; cat > file); sleep 0.05"));
            assertThat(ran.end).isEqualTo(End.EXITED);
            assertThat(home.resolve("file")).hasContent(word);
            run(command("/bin/true"));
        }

        ProcessId daemon = ProcessStat.of(Long.parseLong(run(sh("sleep 60 >&- 2>&- & printf $!")).stdout))
                .orElseThrow()
                .id();
        try (ChildProcess later = spawner.run(sh("sleep 60"))) {
            assertThat(watch(later, Duration.ZERO).end).isEqualTo(End.TIMED_OUT);
            assertThat(daemon.alive()).isTrue();
        } finally {
            daemon.kill();
        }
    }

    @Test
    void aScriptThatSignalsItsProcessGroupSparesItsSpawner() throws Exception {
        assertThat(run(sh("kill 0; sleep 60")).code).isEqualTo(143);
        assertThat(run(sh("echo next"))).isEqualTo(new Ran(End.EXITED, 0, "next\n", ""));
        assertThatThrownBy(() -> run(sh("kill -9 0"))).isInstanceOf(ShareKilledException.class);
    }

    @Test
    void aLargeCommandForASpawnerThatHasDiedDoesNotWait() {
        ProcessId dead = ProcessStat.of(spawner.pid()).orElseThrow().id();
        dead.kill();
        await().until(() -> !dead.alive());

        assertThatThrownBy(() -> spawner.run(command("/bin/echo", "x".repeat(100_000))))
                .isInstanceOf(ShareKilledException.class);
    }

    @Test
    void aProgramThatSavesOnSigtermKeepsTheFiltersOfItsOutput() throws Exception {
        Fixtures.script(
                home.resolve("train"),
                "trap 'sleep 0.2; echo saving; touch saved; exit' TERM; sleep 100 & touch began; wait");
        try (ChildProcess child = spawner.run(sh("sh train | cat | tee log"))) {
            await().until(() -> Files.exists(home.resolve("began")) && Files.exists(home.resolve("log")));
            new CommandRun(child, new byte[100], ProcessLog.NONE).stop(null);
        }
        assertThat(home.resolve("saved")).exists();
        assertThat(home.resolve("log")).hasContent("saving");
    }

    @Test
    void whatCannotStartIsExplained() throws Exception {
        Fixtures.script(home.resolve("script"), "#!/bin/sh\r\n");

        assertThat(run(command("./script")).stderr)
                .startsWith("cannot start ./script: ")
                .contains("No such file or directory", "carriage return");
        assertThatIOException().isThrownBy(() -> spawner.start(command("./script"), Spawner.Streams.MERGED_OUTPUT));
        assertThat(run(command("/bin/echo", "x".repeat(200_000))).stderr)
                .isEqualTo("cannot start /bin/echo: Argument list too long");
    }

    @Test
    void commandsLeaveNoDescriptorAndNoZombie() throws Exception {
        List<Long> pids = new ArrayList<>();
        int before = new File("/proc/self/fd").list().length;
        for (int i = 0; i < 100; i++) {
            pids.add(Long.valueOf(run(sh("printf $$")).stdout));
            SpawnedProcess process = spawner.start(sh("printf $$"), Spawner.Streams.MERGED_OUTPUT);
            assertThat(process.readOutput()).isEqualTo(Long.toString(process.pid()));
        }
        assertThat(new File("/proc/self/fd").list().length).isLessThan(before + 50);
        assertThat(pids).noneMatch(pid -> ProcessHandle.of(pid).isPresent());
    }
}
