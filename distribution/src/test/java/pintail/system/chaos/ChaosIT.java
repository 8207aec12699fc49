package pintail.system.chaos;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.api.NodeView;
import pintail.protocol.units.Durations;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.Leftovers;
import pintail.system.support.Sandbox;

/**
 * Kills and pauses real processes at random, under a load whose items are also stopped in every way. The system properties {@code chaos.faults},
 * {@code chaos.seconds} and {@code chaos.seed} size it. The seed fixes the dice, but not what they meet.
 */
@Extended
class ChaosIT {
    private static final int FAULTS = Integer.getInteger("chaos.faults", 16);
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("chaos.seconds", 30));
    private static final long SEED = Long.getLong("chaos.seed", 1);

    @Test
    void nothingAcknowledgedIsLostEveryItemHasOneWholeResultAndNothingIsLeft() throws Exception {
        try (Sandbox sandbox = new Sandbox()) {
            Api api = sandbox.up(
                            "--nodes 3 --memory 4G --cpus 4 --set node.timeout=%s --set process.timeout=%s --set rm.preemption.grace=100ms"
                                    .formatted(
                                            Durations.format(Fault.NODE_TIMEOUT),
                                            Durations.format(Fault.PROCESS_TIMEOUT)))
                    .api();
            Random seeds = new Random(SEED);
            Load load = new Load(api, sandbox.shell().folder(), new Random(seeds.nextLong()));
            List<NodeName> nodes = api.nodes().stream().map(NodeView::name).toList();
            try (Faults faults = new Faults(sandbox, nodes, new Random(seeds.nextLong()))) {
                Instant start = Instant.now();
                inflict(faults, load);
                System.out.printf(
                        "Chaos with seed %d for %d s%n",
                        SEED, Duration.between(start, Instant.now()).toSeconds());
                load.awaitEnd();
                new Audit(api, sandbox.shell(), load, faults).run();
                Leftovers.awaitNone(sandbox, api);
            }
        }
    }

    private static void inflict(Faults faults, Load load) throws InterruptedException, ExecutionException {
        AtomicBoolean over = new AtomicBoolean();
        ExecutorService client = Executors.newSingleThreadExecutor();
        Future<?> loading = client.submit(() -> {
            load.runUntil(over::get);
            return null;
        });
        try {
            faults.inflict(FAULTS, LENGTH, () -> loading.isDone() || faults.revivalFailed());
        } finally {
            over.set(true);
            client.shutdown();
        }
        faults.mendAll();
        loading.get();
    }
}
