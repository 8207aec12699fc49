package pintail.jobdriver.runner;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import pintail.protocol.ShareId;
import pintail.protocol.runner.FromRunner;
import pintail.protocol.runner.ToRunner;
import pintail.transport.RunnerLink;

/** Carries out an agent's messages about one user's shares. It waits for nothing, so no share can hold up another. */
public final class Runner implements AutoCloseable {
    /** Never jumps, as the time of day may. It is read several times for each item. */
    static final InstantSource CLOCK = new InstantSource() {
        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(millis());
        }

        @Override
        public long millis() {
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        }
    };

    private final Map<ShareId, HostedShare> shares = new ConcurrentHashMap<>();
    private final RunnerLink broker = new RunnerLink();
    private final Consumer<FromRunner> agent;

    /** {@code agent} is called from any thread, and must not block. */
    public Runner(Consumer<FromRunner> agent) {
        this.agent = agent;
    }

    /** For one thread at a time. */
    public void receive(ToRunner message) {
        if (message instanceof ToRunner.Start start) {
            shares.computeIfAbsent(start.share(), id -> HostedShare.start(start, broker, agent));
        } else if (message instanceof ToRunner.Stop stop) {
            find(stop.share()).ifPresent(share -> share.stop(stop.mode()));
        } else if (message instanceof ToRunner.Abandon abandon) {
            find(abandon.share()).ifPresent(HostedShare::abandon);
        } else if (message instanceof ToRunner.Forget forget) {
            forget(forget.share());
        } else if (message instanceof ToRunner.Resume resume) {
            resume(Set.copyOf(resume.shares()));
        } else if (message instanceof ToRunner.Ping) {
            agent.accept(new FromRunner.Pong());
        }
    }

    private void resume(Set<ShareId> known) {
        shares.keySet().stream().filter(id -> !known.contains(id)).forEach(this::forget);
        known.forEach(
                id -> find(id).ifPresentOrElse(HostedShare::report, () -> agent.accept(new FromRunner.Unknown(id))));
    }

    private void forget(ShareId id) {
        Optional.ofNullable(shares.remove(id)).ifPresent(HostedShare::close);
    }

    private Optional<HostedShare> find(ShareId id) {
        return Optional.ofNullable(shares.get(id));
    }

    public boolean isIdle() {
        return shares.values().stream().allMatch(HostedShare::hasEnded);
    }

    @Override
    public void close() {
        shares.keySet().forEach(this::forget);
        broker.close();
    }
}
