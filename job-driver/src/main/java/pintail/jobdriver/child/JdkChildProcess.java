package pintail.jobdriver.child;

import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import pintail.transport.process.OpenFiles;
import pintail.transport.process.ProcessTable;

/**
 * A command that the JDK started. The JDK closes a process's pipes when it exits, which would cut off a background
 * process such as tee. So each stream can pass through a relay, a cat that exits only at the end of its input.
 */
public final class JdkChildProcess implements ChildProcess {
    /** The JDK rounds a shorter wait up to this, which would hold a fast writer to a pipe's worth for each. */
    private static final long MIN_WAIT_MICROS = 1000;

    private final Process process;
    private final List<Process> relays;
    private final InputStream stdout;
    private final InputStream stderr;

    /** With no relays, for a command whose output is of no interest after its exit. */
    public JdkChildProcess(Process process) {
        this(process, List.of(), process.getInputStream(), process.getErrorStream());
    }

    private JdkChildProcess(Process process, List<Process> relays, InputStream stdout, InputStream stderr) {
        this.process = process;
        this.relays = relays;
        this.stdout = stdout;
        this.stderr = stderr;
    }

    static ChildProcess start(ProcessBuilder builder) throws IOException {
        List<Process> relays = new ArrayList<>();
        List<String> command = builder.command();
        try {
            builder.redirectOutput(startRelay(relays)).redirectError(startRelay(relays));
            // It gets a process group of its own, so that "kill 0" in a script spares this JVM.
            builder.command(
                    Stream.concat(Stream.of("setsid", "--"), command.stream()).toList());
            return new JdkChildProcess(
                    builder.start(),
                    relays,
                    relays.get(0).getInputStream(),
                    relays.get(1).getInputStream());
        } finally {
            builder.command(command);
            for (Process relay : relays) {
                relay.getOutputStream().close();
            }
        }
    }

    /** Opening a pipe's entry in /proc for writing gives another writing end of it. */
    private static Redirect startRelay(List<Process> relays) throws IOException {
        Process relay =
                new ProcessBuilder("/bin/cat").redirectError(Redirect.DISCARD).start();
        relays.add(relay);
        return Redirect.appendTo(new File("/proc/" + relay.pid() + "/fd/0"));
    }

    @Override
    public boolean awaitExit(long micros) throws InterruptedException {
        if (micros < MIN_WAIT_MICROS) {
            LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(micros));
            return !process.isAlive();
        }
        Process awaited = process.isAlive()
                ? process
                : relays.stream().filter(Process::isAlive).findFirst().orElse(process);
        awaited.waitFor(micros, TimeUnit.MICROSECONDS);
        return !process.isAlive();
    }

    @Override
    public int readStdout(byte[] buffer) throws IOException {
        return readAvailable(stdout, buffer);
    }

    @Override
    public int readStderr(byte[] buffer) throws IOException {
        return readAvailable(stderr, buffer);
    }

    private static int readAvailable(InputStream pipe, byte[] buffer) throws IOException {
        return pipe.readNBytes(buffer, 0, Math.min(buffer.length, pipe.available()));
    }

    @Override
    public boolean outputEnded() throws IOException {
        return relays.stream().noneMatch(Process::isAlive) && stdout.available() + stderr.available() == 0;
    }

    @Override
    public Set<String> openPipes() {
        return relays.stream()
                .filter(Process::isAlive)
                .map(relay -> OpenFiles.of(relay.pid(), 0))
                .filter(pipe -> !pipe.isEmpty())
                .collect(toSet());
    }

    @Override
    public boolean mayHaveLeftProcesses() {
        return !relays.isEmpty()
                && ProcessTable.since(System.nanoTime()).byPid().values().stream()
                        .anyMatch(other -> other.session() == pid());
    }

    @Override
    public long pid() {
        return process.pid();
    }

    /** A relay that was killed has lost output, so the command counts as killed with it. */
    @Override
    public int exitCode() {
        return relays.stream()
                .filter(relay -> !relay.isAlive() && relay.exitValue() != 0)
                .findFirst()
                .orElse(process)
                .exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        relays.forEach(Process::destroyForcibly);
    }
}
