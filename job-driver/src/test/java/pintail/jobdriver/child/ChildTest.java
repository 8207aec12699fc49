package pintail.jobdriver.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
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

/** A command cannot tell which way it was started. */
@Timeout(60)
class ChildTest {
    @TempDir
    Path home;

    enum Way {
        JDK,
        DIRECT;

        Child start(ProcessBuilder builder) throws IOException {
            return this == JDK ? new JavaChild(builder.start()) : PosixChild.start(builder);
        }
    }

    private record Ran(End end, Integer code, String stdout, String stderr) {}

    private ProcessBuilder command(String... words) {
        return new Launcher(Fixtures.context(home)).builder().command(words);
    }

    private ProcessBuilder shell(String text) {
        return command("/bin/sh", "-c", text);
    }

    private static Ran run(Way way, ProcessBuilder builder) throws Exception {
        try (Child child = way.start(builder)) {
            return watch(child, null);
        }
    }

    private static Ran watch(Child child, Duration timeout) throws Exception {
        CommandRun run = new CommandRun(child, new byte[1 << 16], ProcessLog.NONE);
        End end = run.await(timeout);
        return new Ran(end, run.exitCode(), new String(run.stdout(), UTF_8), run.stderr());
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
        assertThat(run(way, env).stdout).isEqualTo("not a.name=" + awkward + "\0");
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
        assertThat(ran.stderr).startsWith("... ").hasSize(4 + Stderr.TAIL_BYTES).endsWith("\n100000\n");
        assertThat(run(way, command("/usr/bin/yes")).end).isEqualTo(End.TOO_MUCH_OUTPUT);
    }

    @ParameterizedTest
    @EnumSource
    void aBackgroundChildThatKeepsWritingHoldsNothingUp(Way way) throws Exception {
        Ran ran = run(way, shell("timeout 100 yes >&2 & echo left"));

        assertThat(ran.end).isEqualTo(End.EXITED);
        assertThat(ran.stdout).isEqualTo("left\n");
    }

    @ParameterizedTest
    @EnumSource
    void aTimeoutKillsTheDescendantsOfACommandThatClosedItsPipes(Way way) throws Exception {
        try (Child child = way.start(shell("exec >&- 2>&-; sleep 100 & echo $! > new; mv new sleeper; wait"))) {
            await().until(() -> Files.exists(home.resolve("sleeper")));

            assertThat(watch(child, Duration.ZERO)).isEqualTo(new Ran(End.TIMED_OUT, 137, "", ""));
        }
        long sleeper = Long.parseLong(Files.readString(home.resolve("sleeper")).strip());
        await().until(() ->
                ProcessHandle.of(sleeper).flatMap(left -> left.info().command()).isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void stdoutMayGoToAFile(Way way) throws Exception {
        File file = Files.writeString(home.resolve("é"), "first\n").toFile();

        Ran ran = run(way, shell("echo second").redirectOutput(ProcessBuilder.Redirect.appendTo(file)));

        assertThat(ran.stdout).isEmpty();
        assertThat(file).hasContent("first\nsecond\n");
    }

    @ParameterizedTest
    @EnumSource
    void whatCannotStartIsExplained(Way way) throws Exception {
        ProcessBuilder builder = command("./script");
        Fixtures.script(home.resolve("script"), "#!/bin/sh\r\n");

        assertThatIOException()
                .isThrownBy(() -> way.start(builder))
                .satisfies(failure -> assertThat(Launcher.whyNotStarted(builder, failure))
                        .startsWith("cannot start ./script: ")
                        .contains("No such file or directory", "carriage return"));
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
            try (Child child = spawner.start(command("/bin/true"))) {
                assertThat(child).isInstanceOf(i < Spawner.STARTS_BY_THE_JDK ? JavaChild.class : PosixChild.class);
                assertThat(watch(child, null).code).isZero();
            }
        }
    }
}
