package pintail.agent.runner;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.files.IoFailures;
import pintail.transport.Threads;
import pintail.transport.process.ProcessId;

/**
 * The runners of this node. Each user has one that takes new work. One that was started before an upgrade or a change of
 * the user's groups finishes its shares, and ends as any does when idle.
 */
public final class Runners implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Runners.class);

    /** How often each runner is asked for a sign of life, how long it may give none, and how long an unused one is kept. */
    public record Timeouts(Duration tick, Duration silence, Duration idle) {
        public static final Timeouts DEFAULT =
                new Timeouts(Duration.ofSeconds(2), Duration.ofSeconds(30), Duration.ofMinutes(5));
    }

    private final List<RunnerProcess> runners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor(Threads.named("runners"));
    private final Path folder;
    private final @Nullable RunnerLauncher launcher;

    /** With no launcher, it only takes over the runners on record. */
    public Runners(Path agentFolder, @Nullable RunnerLauncher launcher, Timeouts timeouts) throws IOException {
        folder = Files.createDirectories(
                agentFolder.resolve("runners"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        this.launcher = launcher;
        long period = timeouts.tick().toNanos();
        var unused = ticks.scheduleWithFixedDelay(() -> tick(timeouts), period, period, TimeUnit.NANOSECONDS);
    }

    /** Takes over the runners of earlier agents. {@code shares} has the shares on record that each was given. */
    public void resume(Map<ProcessId, List<ShareId>> shares) throws IOException {
        for (RunnerFiles files : RunnerFiles.allIn(folder)) {
            Optional<RunnerFiles.Entry> entry =
                    files.load().filter(found -> found.process().alive());
            if (entry.isEmpty()) {
                files.delete();
                continue;
            }
            RunnerProcess runner = new RunnerProcess(files, entry.get());
            runners.add(runner);
            try {
                runner.resume(shares.getOrDefault(runner.id(), List.of()));
            } catch (IOException failure) {
                runner.kill("its FIFOs cannot be opened: " + IoFailures.reason(failure));
            }
        }
    }

    /** Starts one if the user has none. It may wait for the name service. */
    public RunnerProcess of(UserName user) throws IOException, InterruptedException {
        RunnerLauncher starting = requireNonNull(launcher);
        RunnerLauncher.Key key = starting.keyOf(user);
        synchronized (this) {
            for (RunnerProcess runner : runners) {
                if (runner.entry().user().equals(user)
                        && runner.entry().key().equals(key.text())
                        && runner.loss().isEmpty()) {
                    runner.noteUse();
                    return runner;
                }
            }
            RunnerProcess started = starting.start(user, key, folder);
            runners.add(started);
            return started;
        }
    }

    /** For a share that was on record when the agent started. */
    public RunnerShare inherited(ShareId share) {
        return runners.stream()
                .flatMap(runner -> runner.find(share).stream())
                .findFirst()
                .orElseGet(() -> new RunnerShare(share, null));
    }

    private void tick(Timeouts timeouts) {
        try {
            synchronized (this) {
                runners.removeIf(runner -> runner.loss().isPresent());
                runners.forEach(runner -> runner.tick(timeouts));
            }
            runners.forEach(RunnerProcess::lookForFileWaits);
        } catch (RuntimeException failure) {
            LOG.warn("Cannot check the runners, and will try again", failure);
        }
    }

    /** For a node that is shut down. Returns the runners' processes, which take a moment to end. */
    public List<ProcessId> killAll() {
        runners.forEach(runner -> runner.kill("its node was shut down"));
        return runners.stream().map(RunnerProcess::id).toList();
    }

    /** Leaves the runners alive, for the next agent. */
    @Override
    public void close() {
        ticks.shutdownNow();
        runners.forEach(RunnerProcess::detach);
    }
}
