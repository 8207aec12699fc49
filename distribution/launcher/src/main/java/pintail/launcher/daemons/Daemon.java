package pintail.launcher.daemons;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import pintail.client.Deadline;
import pintail.client.Failure;

/** A head, broker or agent process of a state folder. It is alive exactly while its lock file is locked. */
record Daemon(String title, Path folder, Path lock, Path log) {
    private static final Duration TERM_WAIT = Duration.ofSeconds(20);
    private static final Duration KILL_WAIT = Duration.ofSeconds(10);

    /** Takes its stdout and stderr: the JVM's own messages, and why it could not start. */
    Path output() {
        return Path.of(log.toString().replaceFirst("\\.log$", ".out"));
    }

    boolean alive() {
        return isLocked(lock);
    }

    static boolean isLocked(Path lock) {
        try (FileChannel file = FileChannel.open(lock)) {
            return file.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException neverStarted) {
            return false;
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    Optional<ProcessHandle> process() {
        // A daemon writes its pid an instant after it takes the lock.
        Deadline.after(Duration.ofSeconds(1)).await(() -> !alive() || recorded().isPresent());
        return alive() ? recorded() : Optional.empty();
    }

    String pidInWords() {
        return process().map(process -> " as pid " + process.pid()).orElse("");
    }

    /** Whether it runs for a terminal or a service manager, and not for {@code ducc up}. */
    boolean inForeground() {
        return process()
                .flatMap(process -> process.info().commandLine())
                .filter(line -> line.contains(Foreground.MARK))
                .isPresent();
    }

    private Optional<ProcessHandle> recorded() {
        try {
            return ProcessHandle.of(Long.parseLong(Files.readString(lock).strip()));
        } catch (IOException | NumberFormatException notYet) {
            return Optional.empty();
        }
    }

    /** Returns once all of them are gone. */
    static void stop(List<Daemon> daemons) {
        end(daemons.stream().flatMap(daemon -> daemon.process().stream()).toList());
        for (Daemon daemon : daemons) {
            if (!Deadline.after(KILL_WAIT).await(() -> !daemon.alive())) {
                throw Failure.failed("cannot stop " + daemon.title + ": a process still holds " + daemon.lock);
            }
        }
    }

    /** Returns whether it ran. With {@code kill} it gets no time to wind up. */
    boolean stop(boolean kill) {
        boolean ran = alive();
        if (kill) {
            process().ifPresent(ProcessHandle::destroyForcibly);
        }
        stop(List.of(this));
        return ran;
    }

    /** SIGTERM, and SIGKILL for those that take too long. */
    static void end(List<ProcessHandle> processes) {
        processes.forEach(ProcessHandle::destroy);
        BooleanSupplier gone = () -> processes.stream().noneMatch(Daemon::runs);
        if (!Deadline.after(TERM_WAIT).await(gone)) {
            processes.forEach(ProcessHandle::destroyForcibly);
            Deadline.after(KILL_WAIT).await(gone);
        }
    }

    /** A process that has ended counts as alive until it is reaped, but has no executable. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }
}
