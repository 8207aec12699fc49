package pintail.system.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import pintail.protocol.NodeName;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.system.support.Outcome;
import pintail.system.support.Sandbox;
import pintail.system.support.Victim;

/** Kills and pauses a sandbox's processes, and mends each fault after its time. */
final class Faults implements AutoCloseable {
    /** H2 begins to reuse the space of old commits after 45 s, and only then can a crash find it doing so. */
    static final Duration OLD_HEAD = Duration.ofSeconds(50);
    /** Without a respite after each of its faults, the head would never serve and there would be no load. */
    private static final Duration RESPITE = Duration.ofSeconds(10);
    /** A node may be given up just as its agent comes back. */
    private static final Duration AFTERMATH = Duration.ofSeconds(5);

    /** {@code job} is a worker's, and {@code node} an agent's. {@code mended} gives the time at which the process, or its successor, ran again. */
    record Blow(
            Fault fault,
            Optional<WorkId> job,
            Duration age,
            Optional<NodeName> node,
            Instant at,
            CompletableFuture<Instant> mended) {}

    final List<Blow> blows = new CopyOnWriteArrayList<>();

    private final Sandbox sandbox;
    private final List<NodeName> nodes;
    private final Random random;
    /** Drawing from a deck gives even a short run every kind of fault. */
    private final List<Fault> deck = new ArrayList<>();

    private final Map<Victim, Blow> paused = new ConcurrentHashMap<>();
    private final Map<Victim, WorkId> jobs = new HashMap<>();
    private final ExecutorService waking = Executors.newSingleThreadExecutor();
    private final ExecutorService reviving = Executors.newSingleThreadExecutor();

    private volatile boolean upRuns;

    Faults(Sandbox sandbox, List<NodeName> nodes, Random random) {
        this.sandbox = sandbox;
        this.nodes = nodes;
        this.random = random;
    }

    /** Takes longer than {@code length} if victims are scarce, and goes on until a head and a runner have died. */
    void inflict(int count, Duration length, BooleanSupplier givenUp) throws InterruptedException {
        Instant start = Instant.now();
        while ((blows.size() < count || headsKilled() == 0 || countOf(Fault.KILL_RUNNER) == 0)
                && !givenUp.getAsBoolean()) {
            Instant due = start.plus(
                    length.multipliedBy(Math.min(count, blows.size() + 1L)).dividedBy(count));
            Thread.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()) + random.nextInt(200, 1000));
            if (!strikeFromDeck()) {
                refillDeck();
                strikeFromDeck();
            }
        }
    }

    /** Cards that found no victim stay on top. */
    private void refillDeck() {
        List<Fault> more = new ArrayList<>(List.of(Fault.values()));
        more.addAll(List.of(Fault.KILL_RUNNER, Fault.KILL_WORKER));
        more.removeAll(deck);
        Collections.shuffle(more, random);
        deck.addAll(more);
    }

    private boolean strikeFromDeck() {
        for (Fault fault : deck) {
            if (strike(fault)) {
                deck.remove(fault);
                return true;
            }
        }
        return false;
    }

    private boolean strike(Fault fault) {
        if (isHeldBack(fault)) {
            return false;
        }
        NodeName node = nodes.get(random.nextInt(nodes.size()));
        List<Victim> victims = new ArrayList<>(
                switch (fault.target) {
                    case HEAD ->
                        sandbox.head().filter(head -> !fault.kills || mayDie(head)).stream()
                                .toList();
                    case AGENT -> sandbox.agent(node).stream().toList();
                    case RUNNER -> runners();
                    case WORKER -> workers();
                });
        victims.removeIf(victim -> !fault.kills && paused.containsKey(victim));
        if (victims.isEmpty()) {
            return false;
        }
        Victim victim = victims.get(random.nextInt(victims.size()));
        Blow blow = new Blow(
                fault,
                Optional.ofNullable(jobs.get(victim)),
                victim.age(),
                Optional.of(node).filter(any -> fault.target == Fault.Target.AGENT),
                Instant.now(),
                new CompletableFuture<>());
        blows.add(blow);
        long millis = fault.length(random).toMillis();
        System.out.println(blow.at() + " " + fault + " " + victim.pid()
                + blow.node().map(name -> " on " + name).orElse(""));
        if (!fault.kills) {
            paused.put(victim, blow);
            victim.pause();
            mendAfter(millis, waking, blow, () -> wake(victim));
        } else {
            victim.kill();
            mendAfter(
                    fault.hitsDaemon() ? millis : 0,
                    fault.hitsDaemon() ? reviving : waking,
                    blow,
                    fault.hitsDaemon() ? this::revive : () -> {});
        }
        return true;
    }

    /** The spawners that run a program, and those programs, whose variables say which job's they are. */
    private List<Victim> workers() {
        List<Victim> workers = new ArrayList<>();
        for (Victim runner : runners()) {
            for (Victim spawner : runner.spawners()) {
                spawner.process()
                        .children()
                        .flatMap(child -> sandbox.victim(child.pid()).stream())
                        .forEach(program -> program.work().ifPresent(job -> {
                            List<Victim> both = List.of(program, spawner);
                            both.forEach(victim -> jobs.put(victim, job));
                            workers.addAll(both);
                        }));
            }
        }
        return workers;
    }

    private List<Victim> runners() {
        return sandbox.jvms("RunnerMain", "");
    }

    /**
     * A {@code ducc up} that loses an agent stops the head that it has started, so it is left in peace. The head
     * is paused only after its first death, for which a short run would otherwise wait out a respite.
     */
    private boolean isHeldBack(Fault fault) {
        Instant calmSince = Instant.now().minus(RESPITE);
        return (fault.hitsDaemon() && upRuns)
                || (fault.target == Fault.Target.HEAD && !fault.kills && headsKilled() == 0)
                || (fault.target == Fault.Target.HEAD
                        && blows.stream()
                                .anyMatch(blow -> blow.fault().target == Fault.Target.HEAD
                                        && blow.mended().getNow(Instant.MAX).isAfter(calmSince)));
    }

    private long headsKilled() {
        return countOf(Fault.KILL_HEAD);
    }

    private long countOf(Fault fault) {
        return blows.stream().filter(blow -> blow.fault() == fault).count();
    }

    /** Every other head grows old. */
    private boolean mayDie(Victim head) {
        return headsKilled() % 2 == 0 || head.age().compareTo(OLD_HEAD) > 0;
    }

    private static void mendAfter(long millis, ExecutorService thread, Blow blow, Runnable mend) {
        var unused = blow.mended()
                .completeAsync(
                        () -> {
                            mend.run();
                            return Instant.now();
                        },
                        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, thread));
    }

    private void wake(Victim victim) {
        victim.resume();
        paused.remove(victim);
    }

    /** {@code ducc up} may fail only if a daemon is killed or stands still under it. */
    private void revive() {
        while (true) {
            Instant began = Instant.now();
            upRuns = true;
            Outcome up = sandbox.shell().ducc("up");
            upRuns = false;
            if (up.code() == 0) {
                return;
            }
            System.out.println(Instant.now() + " " + up.err().strip());
            assertThat(blows)
                    .as("a fault that explains: %s", up.err())
                    .anyMatch(blow -> blow.fault().hitsDaemon()
                            && (blow.fault().kills
                                            ? blow.at().plusSeconds(1)
                                            : blow.mended().getNow(Instant.MAX))
                                    .isAfter(began));
        }
    }

    /** Continues what is paused now, and waits until the daemons are back. */
    void mendAll() {
        wakeAll();
        blows.forEach(blow -> blow.mended().join());
    }

    private void wakeAll() {
        paused.forEach((victim, blow) -> {
            wake(victim);
            blow.mended().complete(Instant.now());
        });
    }

    boolean revivalFailed() {
        return blows.stream().anyMatch(blow -> blow.mended().isCompletedExceptionally());
    }

    /** How many processes in a job's shares were killed or paused. A blow to a runner must cost a job nothing. */
    long hitsOn(WorkView job) {
        return blows.stream()
                .filter(blow -> blow.job().equals(Optional.of(job.id())))
                .count();
    }

    boolean agentWasOut(NodeName node, Instant when) {
        return blows.stream()
                .anyMatch(blow -> blow.node().equals(Optional.of(node))
                        && blow.at().isBefore(when)
                        && blow.mended().join().plus(AFTERMATH).isAfter(when));
    }

    /** No {@code ducc up} may follow the sandbox's {@code ducc down}. */
    @Override
    public void close() {
        wakeAll();
        waking.shutdown();
        reviving.shutdown();
        await().atMost(Duration.ofMinutes(5)).until(reviving::isTerminated);
    }
}
