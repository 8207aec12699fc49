package pintail.jobdriver.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import pintail.jobdriver.child.ChildProcess;
import pintail.jobdriver.child.Command;
import pintail.jobdriver.child.CommandRun;
import pintail.jobdriver.child.TailBuffer;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.files.IoFailures;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Program;

/** A health check that runs bash text, and passes if that exits with 0. */
final class CommandProbe implements Probe {

    private final MonitoredInstance instance;
    private final Program program;
    private final Duration timeout;
    private final byte[] buffer = new byte[MAX_BYTES];

    CommandProbe(MonitoredInstance instance, String text, Duration timeout) {
        this.instance = instance;
        this.program = new Program.Shell(text);
        this.timeout = timeout;
    }

    @Override
    public ProbeResult check() throws InterruptedException {
        try (ChildProcess child = instance.spawnerOfChecks()
                .run(new Command(instance.launcher().commandOf(program), instance.variables()))) {
            return await(child);
        } catch (IOException failure) {
            return ProbeResult.failed(IoFailures.reason(failure));
        } catch (Refusal unrunnable) {
            return ProbeResult.failed(unrunnable.getMessage());
        }
    }

    private ProbeResult await(ChildProcess child) throws IOException, InterruptedException {

        // Checks repeat for ever, and would bury what the program writes.
        CommandRun run = new CommandRun(child, buffer, ProcessLog.NONE);
        TailBuffer stdout = new TailBuffer(MAX_BYTES);
        boolean exited = false;
        try {
            exited = run.awaitExit(stdout, timeout);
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
