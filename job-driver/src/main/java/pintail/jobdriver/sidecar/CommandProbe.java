package pintail.jobdriver.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import pintail.jobdriver.child.CommandProcesses;
import pintail.jobdriver.child.CommandRun;
import pintail.jobdriver.child.JdkChildProcess;
import pintail.jobdriver.child.ProgramLauncher;
import pintail.jobdriver.child.TailBuffer;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.files.IoFailures;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Program;
import pintail.transport.process.BackgroundProcesses;

/** A health check that runs bash text, and passes if that exits with 0. */
final class CommandProbe implements Probe {

    private final ProgramLauncher launcher;
    private final Program program;
    private final Duration timeout;
    private final byte[] buffer = new byte[MAX_BYTES];

    CommandProbe(ProgramLauncher launcher, String text, Duration timeout) {
        this.launcher = launcher;
        this.program = new Program.Shell(text);
        this.timeout = timeout;
    }

    @Override
    public ProbeResult check() throws InterruptedException {
        try {
            // In a session of its own, by which even its orphans can be found.
            List<String> command = new ArrayList<>(List.of(launcher.shellTool("setsid")));
            command.addAll(launcher.commandOf(program));
            return await(launcher.builder().command(command));
        } catch (IOException failure) {
            return ProbeResult.failed(IoFailures.reason(failure));
        } catch (Refusal unrunnable) {
            return ProbeResult.failed(unrunnable.getMessage());
        }
    }

    private ProbeResult await(ProcessBuilder builder) throws IOException, InterruptedException {
        CommandProcesses processes = new CommandProcesses(builder);
        Process process = builder.start();
        // Checks repeat for ever, and would bury what the program writes.
        CommandRun run = new CommandRun(new JdkChildProcess(process), processes, buffer, ProcessLog.NONE);
        TailBuffer stdout = new TailBuffer(MAX_BYTES);
        var bounds = new CommandRun.Bounds(timeout, Long.MAX_VALUE, BackgroundProcesses.Timeouts.DEFAULT, () -> false);
        boolean exited = false;
        try {
            exited = run.await(stdout, bounds) == CommandRun.End.EXITED;
        } finally {
            if (!exited) {
                run.stop(Duration.ZERO);
            }
        }
        if (!exited) {
            return ProbeResult.timedOut(timeout);
        }
        String said = lastLine(stdout.toString(UTF_8));
        if (run.exitCode() == 0) {
            return ProbeResult.passed(said);
        }
        String complaint = run.stderr().isBlank() ? said : lastLine(run.stderr());
        return ProbeResult.failed("exit code " + run.exitCode() + (complaint.isEmpty() ? "" : ": " + complaint));
    }

    private static String lastLine(String output) {
        return output.lines().filter(line -> !line.isBlank()).reduce("", (earlier, later) -> later);
    }
}
