package pintail.jobdriver.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import pintail.jobdriver.child.CommandRun;
import pintail.jobdriver.child.JavaChild;
import pintail.jobdriver.child.Launcher;
import pintail.jobdriver.child.Tail;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.Refusal;
import pintail.protocol.files.IoFailures;
import pintail.protocol.work.Program;

/** Runs bash text, which passes if it exits with 0. */
final class CommandProbe implements Probe {

    private final Launcher launcher;
    private final Program program;
    private final Duration timeout;
    private final byte[] buffer = new byte[MOST_BYTES];

    CommandProbe(Launcher launcher, String text, Duration timeout) {
        this.launcher = launcher;
        this.program = new Program.Shell(text);
        this.timeout = timeout;
    }

    @Override
    public Verdict check() throws InterruptedException {
        try {
            // In a process group of its own, by which even its orphans can be found.
            List<String> command = new ArrayList<>(List.of(launcher.shellTool("setsid")));
            command.addAll(launcher.commandOf(program));
            return await(launcher.builder().command(command).start());
        } catch (IOException failure) {
            return Verdict.failed(IoFailures.reason(failure));
        } catch (Refusal unrunnable) {
            return Verdict.failed(unrunnable.getMessage());
        }
    }

    private Verdict await(Process process) throws IOException, InterruptedException {
        // Checks repeat for ever, and would bury what the program writes.
        CommandRun run = new CommandRun(new JavaChild(process), buffer, ProcessLog.NONE, new Tail(MOST_BYTES));
        boolean exited = false;
        try {
            exited = run.await(timeout) == CommandRun.End.EXITED;
        } finally {
            if (!exited) {
                Launcher.killTree(process.toHandle());
                killGroup(process.pid());
            }
        }
        if (!exited) {
            return Verdict.timedOut(timeout);
        }
        String said = lastLine(new String(run.stdout(), UTF_8));
        if (run.exitCode() == 0) {
            return Verdict.passed(said);
        }
        String complaint = run.stderr().isBlank() ? said : lastLine(run.stderr());
        return Verdict.failed("exit code " + run.exitCode() + (complaint.isEmpty() ? "" : ": " + complaint));
    }

    /** Java cannot signal a group. */
    private void killGroup(long group) throws IOException, InterruptedException {
        ProcessBuilder kill =
                new ProcessBuilder(launcher.bash(), "-c", "kill -KILL -- \"-$1\"", "ducc", Long.toString(group));
        kill.redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor(1, TimeUnit.SECONDS);
    }

    private static String lastLine(String output) {
        return output.lines().filter(line -> !line.isBlank()).reduce("", (earlier, later) -> later);
    }
}
