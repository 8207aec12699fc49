package pintail.jobdriver.stream;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.child.Launcher;
import pintail.jobdriver.child.Stderr;
import pintail.jobdriver.text.LineReader;
import pintail.jobdriver.text.ProcessLog;
import pintail.jobdriver.text.Reasons;
import pintail.protocol.Json;
import pintail.protocol.items.Lease;
import pintail.protocol.work.Delivery;
import pintail.transport.Threads;

/** One run of a stream worker's program, and the lines to and from it. */
final class Worker {
    /** An empty pipe always has room for this much. */
    private static final int ATOMIC_WRITE_BYTES = 4096;

    private static final long POLL_MILLIS = 50;
    private static final long LAST_LINES_MILLIS = 200;

    sealed interface Signal {}

    record Answered(List<Answer> answers) implements Signal {}

    enum News implements Signal {
        READY,
        /** It has exited, or closed its stdout. */
        GONE,
        NOTHING_YET
    }

    private record Request(long index, String item) {}

    private record Batch(List<Request> items) {}

    private final Process process;
    private final boolean batch;
    private final ProcessLog log;
    private final Stderr stderr;
    private final Thread stderrReader;
    private final Thread stdoutReader;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(Threads.named("stdin"));
    private final BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();
    private volatile @Nullable List<Lease> asked;
    private boolean used;

    Worker(Process process, Delivery.Stream delivery, ProcessLog log) {
        this.process = process;
        this.log = log;
        batch = delivery.batch() != null;
        stderr = new Stderr(log);
        stderrReader = stderr.follow(process.getErrorStream());
        stdoutReader = Threads.start("stdout", () -> readLines(delivery.ready()));
    }

    private void readLines(boolean readyLineDue) {
        try (InputStream stdout = process.getInputStream()) {
            LineReader lines = new LineReader(stdout, WorkerLine.LONGEST);
            boolean awaitingReady = readyLineDue;
            boolean midLine = false;
            boolean answered = false;
            for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
                if (!midLine) {
                    Signal signal = interpret(line, awaitingReady);
                    answered = signal != News.NOTHING_YET;
                    if (answered) {
                        awaitingReady = false;
                        asked = null;
                        signals.add(signal);
                    }
                }
                if (!answered) {
                    log.copy(line);
                }
                midLine = line.ending() == LineReader.Ending.LIMIT;
            }
        } catch (IOException failure) {
            log.note("cannot read the worker's stdout: " + Reasons.of(failure));
        }
        signals.add(News.GONE);
    }

    private Signal interpret(LineReader.Line line, boolean awaitingReady) {
        if (awaitingReady) {
            return new WorkerLine(line).saysReady() ? News.READY : News.NOTHING_YET;
        }
        List<Lease> leases = asked;
        List<Answer> answers = leases == null ? null : new WorkerLine(line).answersTo(leases, batch);
        return answers == null ? News.NOTHING_YET : new Answered(answers);
    }

    /** Never blocks, so that a worker that does not read can still be timed out. */
    void send(List<Lease> leases) {
        List<Request> requests = leases.stream()
                .map(lease -> new Request(lease.item().index(), lease.item().text()))
                .toList();
        byte[] json = Json.MAPPER.writeValueAsBytes(batch ? new Batch(requests) : requests.get(0));
        byte[] line = Arrays.copyOf(json, json.length + 1);
        line[json.length] = '\n';
        used = true;
        asked = leases;
        if (line.length <= ATOMIC_WRITE_BYTES) {
            write(line);
        } else {
            writer.execute(() -> write(line));
        }
    }

    private void write(byte[] line) {
        try {
            process.getOutputStream().write(line);
            process.getOutputStream().flush();
        } catch (IOException closed) {
            signals.add(News.GONE);
        }
    }

    /** Waits a moment for the next signal. */
    Signal poll() throws InterruptedException {
        Signal signal = signals.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (signal != null || process.isAlive()) {
            return requireNonNullElse(signal, News.NOTHING_YET);
        }
        // A child of the worker may be keeping the pipe open.
        return requireNonNullElse(signals.poll(LAST_LINES_MILLIS, TimeUnit.MILLISECONDS), News.GONE);
    }

    boolean alive() {
        return process.isAlive();
    }

    /** Whether it has been sent any item. */
    boolean used() {
        return used;
    }

    /** Ends its input, and kills it if it has not exited in time. Gives its exit code if it exited by itself. */
    OptionalInt close(long graceMillis) throws InterruptedException {
        writer.execute(() -> {
            try {
                process.getOutputStream().close();
            } catch (IOException closed) {
                signals.add(News.GONE);
            }
        });
        writer.shutdown();
        boolean exited = process.waitFor(graceMillis, TimeUnit.MILLISECONDS);
        if (!exited) {
            kill();
        }
        stderrReader.join(LAST_LINES_MILLIS);
        stdoutReader.join(LAST_LINES_MILLIS);
        return exited ? OptionalInt.of(process.exitValue()) : OptionalInt.empty();
    }

    void kill() {
        Launcher.killTree(process.toHandle());
    }

    String stderr() {
        return stderr.tail();
    }
}
