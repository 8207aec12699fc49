package pintail.jobdriver.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.child.CommandRun.End;
import pintail.jobdriver.text.ProcessLog;
import pintail.transport.process.BackgroundProcesses;
import pintail.transport.process.ProcessStat;

/** A command cannot tell which way it was started. */
@Timeout(60)
class ChildProcessTest {
    @TempDir
    Path home;

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private BackgroundProcesses.Timeouts background = BackgroundProcesses.Timeouts.DEFAULT;

    enum Way {
        JDK,
        DIRECT;

        ChildProcess start(ProcessBuilder builder) throws IOException {
            return this == JDK ? JdkChildProcess.start(builder) : PosixChildProcess.start(builder);
        }
    }

    private record Ran(End end, Integer code, String stdout, String stderr) {}

    private ProcessBuilder command(String... words) {
        return new ProgramLauncher(Fixtures.context(home)).builder().command(words);
    }

    private ProcessBuilder shell(String text) {
        return command("/bin/sh", "-c", text);
    }

    private Ran run(Way way, ProcessBuilder builder) throws Exception {
        CommandProcesses processes = new CommandProcesses(builder);
        try (ChildProcess child = way.start(builder)) {
            return watch(child, processes, null);
        }
    }

    private Ran watch(ChildProcess child, CommandProcesses processes, Duration timeout) throws Exception {
        CommandRun run =
                new CommandRun(child, processes, new byte[1 << 16], new ProcessLog(new PrintStream(log, true, UTF_8)));
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        End end = run.await(stdout, new CommandRun.Bounds(timeout, 1 << 20, background, () -> false));
        if (end != End.EXITED) {
            run.stop(Duration.ofMillis(300));
        }
        await().pollDelay(Duration.ZERO).until(() -> child.awaitExit(0));
        return new Ran(end, run.exitCode(), stdout.toString(UTF_8), run.stderr());
    }

    @ParameterizedTest
    @EnumSource
    void argumentsAndVariablesArriveAsTheyAre(Way way) throws Exception {
        String awkward = "café 🦆 $(id) '\"\n";
        assertThat(run(way, command("/usr/bin/printf", "%s|", awkward, "", "-n")).stdout)
                .isEqualTo(awkward + "||-n|");

        ProcessBuilder env = command("/usr/bin/env", "-0");
        env.environment().clear();
        env.environment().put("not a.name", awkward);
        assertThat(run(way, env).stdout.split("\0", -1))
                .contains("not a.name=" + awkward)
                .hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void aScriptWithoutShebangRunsInTheFolderWithNoInput(Way way) throws Exception {
        Fixtures.script(home.resolve("script"), "cat; pwd -P; echo \"$0 $1\" >&2; exit 200");

        assertThat(run(way, command("./script", "a b")))
                .isEqualTo(new Ran(End.EXITED, 200, home.toRealPath() + "\n", "./script a b\n"));
    }

    @ParameterizedTest
    @EnumSource
    void noDescriptorOfTheJvmIsInherited(Way way) throws Exception {
        try (ServerSocket open = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(open.isBound()).isTrue();
            // The last is the one with which ls reads the folder.
            assertThat(run(way, command("/bin/ls", "/proc/self/fd")).stdout).isEqualTo("0\n1\n2\n3\n");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSignalGivesItsExitCode(Way way) throws Exception {
        assertThat(run(way, shell("kill -9 $$")).code).isEqualTo(137);
        assertThat(run(way, shell("kill -PIPE $$")).code).isEqualTo(141);
    }

    @ParameterizedTest
    @EnumSource
    void bothPipesAreReadToTheLastByte(Way way) throws Exception {
        Ran ran = run(way, shell("seq 100000 >&2; head -c 1048576 /dev/zero"));

        assertThat(ran.end).isEqualTo(End.EXITED);
        assertThat(ran.stdout.length()).isEqualTo(1 << 20);
        assertThat(ran.stderr)
                .startsWith("... ")
                .hasSize(4 + StderrCopier.TAIL_BYTES)
                .endsWith("\n100000\n");
        assertThat(run(way, command("/usr/bin/yes")).end).isEqualTo(End.TOO_MUCH_OUTPUT);
    }

    @ParameterizedTest
    @EnumSource
    void whatAFilterWritesAfterTheExitIsOutputToo(Way way) throws Exception {
        Ran ran = run(
                way,
                command(
                        "/bin/bash",
                        "-c",
                        "exec > >(sleep 0.2; sort) 2> >(sleep 0.3; cat >&2); echo b; echo a; echo c >&2"));

        assertThat(ran).isEqualTo(new Ran(End.EXITED, 0, "a\nb\n", "c\n"));
    }

    @ParameterizedTest
    @EnumSource
    void aDaemonIsEndedEvenIfItHidesAndIgnoresSigtermButItsFilterFinishes(Way way) throws Exception {
        background = new BackgroundProcesses.Timeouts(Duration.ofMillis(300), Duration.ofSeconds(50));

        Ran ran = run(
                way,
                command("/bin/bash", "-c", "exec > >(sort); trap '' TERM; env -i setsid sleep 100 & echo b; echo a"));

        assertThat(ran).isEqualTo(new Ran(End.EXITED, 0, "a\nb\n", ""));
        assertThat(log.toString(UTF_8)).contains("still had the output open");
    }

    @ParameterizedTest
    @EnumSource
    void theWaitForADaemonDoesNotTimeOutACommandThatHasExited(Way way) throws Exception {
        background = new BackgroundProcesses.Timeouts(Duration.ofMillis(300), Duration.ofSeconds(50));
        ProcessBuilder builder = shell("sleep 100 & echo done");
        CommandProcesses processes = new CommandProcesses(builder);
        try (ChildProcess child = way.start(builder)) {
            await().until(() -> child.awaitExit(0));

            assertThat(watch(child, processes, Duration.ZERO)).isEqualTo(new Ran(End.EXITED, 0, "done\n", ""));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBackgroundComputationIsNoDaemonSoToCutItIsNoSuccess(Way way) throws Exception {
        background = new BackgroundProcesses.Timeouts(Duration.ZERO, Duration.ofSeconds(1));

        assertThat(run(way, shell("timeout 100 sha256sum /dev/zero &")).end).isEqualTo(End.OUTPUT_UNFINISHED);
    }

    @ParameterizedTest
    @EnumSource
    void aTimeoutKillsTheOrphansOfACommandThatClosedItsPipesAndIgnoresSigterm(Way way) throws Exception {
        ProcessBuilder builder =
                shell("exec >&- 2>&-; trap '' TERM; (setsid sleep 100 & echo $! > new); mv new sleeper; sleep 100");
        CommandProcesses processes = new CommandProcesses(builder);
        try (ChildProcess child = way.start(builder)) {
            await().until(() -> Files.exists(home.resolve("sleeper")));

            assertThat(watch(child, processes, Duration.ZERO)).isEqualTo(new Ran(End.TIMED_OUT, 137, "", ""));
        }
        assertThat(ProcessStat.of(
                        Long.parseLong(Files.readString(home.resolve("sleeper")).strip())))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFilterThatHasNoneOfThePipesIsWaitedForButADaemonIsLeftAlone(Way way) throws Exception {
        assertThat(run(way, command("/bin/bash", "-c", "exec >/dev/null 2>&1; echo whole > >(sleep 0.3; cat > file)"))
                        .end)
                .isEqualTo(End.EXITED);
        assertThat(home.resolve("file")).hasContent("whole");

        Ran ran = run(way, shell("sleep 60 >&- 2>&- & printf $!"));

        ProcessStat.of(Long.parseLong(ran.stdout)).orElseThrow().id().kill();
    }

    @ParameterizedTest
    @EnumSource
    void aScriptThatSignalsItsProcessGroupReachesOnlyItself(Way way) throws Exception {
        assertThat(run(way, shell("kill 0; sleep 60")).code).isEqualTo(143);
    }

    @ParameterizedTest
    @EnumSource
    void aProgramThatSavesOnSigtermKeepsTheFiltersOfItsOutput(Way way) throws Exception {
        Fixtures.script(
                home.resolve("train"),
                "trap 'sleep 0.2; echo saving; touch saved; exit' TERM; sleep 100 & touch began; wait");
        ProcessBuilder builder = shell("sh train | cat | tee log");
        CommandProcesses processes = new CommandProcesses(builder);
        try (ChildProcess child = way.start(builder)) {
            await().until(() -> Files.exists(home.resolve("began")) && Files.exists(home.resolve("log")));

            new CommandRun(child, processes, new byte[100], ProcessLog.NONE).stop(null);
        }
        assertThat(home.resolve("saved")).exists();
        assertThat(home.resolve("log")).hasContent("saving");
    }

    @ParameterizedTest
    @EnumSource
    void whatCannotStartIsExplained(Way way) throws Exception {
        ProcessBuilder builder = command("./script");
        Fixtures.script(home.resolve("script"), "#!/bin/sh\r\n");

        String why;
        try {
            why = ProgramLauncher.whySetsidFailed(builder, run(way, builder).stderr)
                    .orElseThrow();
        } catch (IOException failure) {
            why = ProgramLauncher.whyNotStarted(builder, failure);
        }
        assertThat(why).startsWith("cannot start ./script: ").contains("No such file or directory", "carriage return");
        assertThatIOException().isThrownBy(() -> way.start(command("/bin/echo", "cut\0short")));
    }

    @Test
    void aDirectChildHasNoSignalBlocked() throws Exception {
        assertThat(run(Way.DIRECT, command("/bin/grep", "SigBlk", "/proc/self/status")).stdout)
                .matches("SigBlk:\\s0+\n");
    }

    @Test
    void directChildrenLeaveNoDescriptorAndNoZombie() throws Exception {
        List<Long> pids = new ArrayList<>();
        int before = new File("/proc/self/fd").list().length;
        for (int i = 0; i < 100; i++) {
            pids.add(Long.valueOf(run(Way.DIRECT, shell("printf $$")).stdout));
            assertThatIOException().isThrownBy(() -> Way.DIRECT.start(command("./missing")));
        }

        assertThat(new File("/proc/self/fd").list().length).isLessThan(before + 50);
        assertThat(pids).noneMatch(pid -> ProcessHandle.of(pid).isPresent());
    }

    @Test
    void aSpawnerGoesDirectOnceItIsBusy() throws Exception {
        Spawner spawner = new Spawner(ProcessLog.NONE);
        for (int i = 0; i <= Spawner.STARTS_BY_THE_JDK; i++) {
            ProcessBuilder builder = command("/bin/true");
            try (ChildProcess child = spawner.start(builder)) {
                assertThat(child)
                        .isInstanceOf(i < Spawner.STARTS_BY_THE_JDK ? JdkChildProcess.class : PosixChildProcess.class);
                assertThat(watch(child, new CommandProcesses(builder), null).code)
                        .isZero();
            }
        }
    }
}
