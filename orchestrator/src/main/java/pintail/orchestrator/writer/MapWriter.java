package pintail.orchestrator.writer;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.map.CommitParticipant;
import pintail.orchestrator.map.OrMap;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.transport.Threads;

/**
 * The one thread that changes the OR map. It takes changes from a bounded queue, commits each batch of them together,
 * and answers only when the batch is durable and published.
 */
public final class MapWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MapWriter.class);
    private static final int MAX_REQUESTS = 10_000;

    /** Apart from the requests, so that a flood of reports refuses none of those. */
    private static final int MAX_REPORTS = 100_000;

    private static final int MAX_BATCH = 2000;
    private static final Duration RELOAD_PAUSE = Duration.ofSeconds(1);

    private final BlockingQueue<Change<?>> queue = new LinkedBlockingQueue<>();
    private final Semaphore requests = new Semaphore(MAX_REQUESTS);
    private final CheckpointSupervisor checkpoints;
    private final Thread thread;
    private @Nullable OrMap map;
    private volatile boolean open = true;

    private record Change<T>(Function<OrMap, T> action, CompletableFuture<T> answer) {
        /** Returns how to answer. A refusal waits for the commit too, since it may rest on what is not yet durable. */
        Runnable apply(OrMap map) {
            try {
                T result = action.apply(map);
                return () -> answer.complete(result);
            } catch (Refusal refusal) {
                return () -> answer.completeExceptionally(refusal);
            }
        }
    }

    public MapWriter(CheckpointSupervisor checkpoints) {
        this.checkpoints = checkpoints;
        this.map = checkpoints.restore();
        this.thread = Threads.start("or-writer", this::run);
    }

    /** Waits for the answer. {@code action} may throw a {@link Refusal}, but only before it changes the map. */
    public <T> T call(Function<OrMap, T> action) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        if (!open || !requests.tryAcquire()) {
            throw Refusal.unavailable(open ? "the head is overloaded" : "the head is stopping");
        }
        try {
            queue.add(new Change<>(action, answer));
            return answer.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof Refusal refusal ? refusal : failure;
        } finally {
            requests.release();
        }
    }

    /** How many changes wait. */
    public int queued() {
        return queue.size();
    }

    public void attach(CommitParticipant participant) {
        run(current -> checkpoints.attach(participant, current));
    }

    /** Like {@link #call}, with no result. */
    public void run(Consumer<OrMap> action) {
        call(answerless(action));
    }

    /** For reports, which their senders repeat: this does not wait, and drops the report if the queue is full. */
    public void offer(Consumer<OrMap> report) {
        if (queue.size() < MAX_REPORTS) {
            queue.add(new Change<>(answerless(report), new CompletableFuture<>()));
        } else {
            LOG.debug("Dropped a report: the queue is full");
        }
    }

    private static Function<OrMap, Boolean> answerless(Consumer<OrMap> action) {
        return map -> {
            action.accept(map);
            return true;
        };
    }

    private void run() {
        try {
            while (open || !queue.isEmpty()) {
                // A failed commit may be on disk, and must then be published even if nothing else happens.
                Change<?> first =
                        map == null ? queue.poll(RELOAD_PAUSE.toMillis(), TimeUnit.MILLISECONDS) : queue.take();
                List<Change<?>> batch = new ArrayList<>(Stream.ofNullable(first).toList());
                queue.drainTo(batch, MAX_BATCH - 1);
                commit(batch);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void commit(List<Change<?>> batch) {
        try {
            checkpoints.requireWritable();
            OrMap current = map == null ? checkpoints.restore() : map;
            // It stays null if anything below throws, so that the next batch loads the map again.
            map = null;
            List<Runnable> answers = new ArrayList<>();
            while (!applyAll(batch, current, answers)) {
                answers.clear();
                current = checkpoints.restore();
            }
            checkpoints.checkpoint(current);
            map = current;
            answers.forEach(Runnable::run);
        } catch (Refusal alreadyLogged) {
            refuse(batch, alreadyLogged);
        } catch (RuntimeException failure) {
            LOG.error("A commit failed, so the OR map will be loaded again from the store", failure);
            refuse(
                    batch,
                    Refusal.unavailable("the head could not save the change: "
                            + Texts.oneLine(String.valueOf(failure.getMessage()))));
        }
    }

    /**
     * Answers false if any change has thrown, and takes those out of the batch. One may have changed half of what it
     * meant to, so the others must then be applied again to a fresh map.
     */
    private static boolean applyAll(List<Change<?>> batch, OrMap map, List<Runnable> answers) {
        boolean whole = true;
        for (Iterator<Change<?>> changes = batch.iterator(); changes.hasNext(); ) {
            Change<?> change = changes.next();
            try {
                answers.add(change.apply(map));
            } catch (RuntimeException failure) {
                LOG.error("A change failed, so the others are applied again without it", failure);
                change.answer()
                        .completeExceptionally(Refusal.unavailable("the head could not make the change: "
                                + Texts.oneLine(String.valueOf(failure.getMessage()))));
                changes.remove();
                whole = false;
            }
        }
        return whole;
    }

    private static void refuse(List<Change<?>> batch, Refusal refusal) {
        batch.forEach(change -> change.answer().completeExceptionally(refusal));
    }

    /** Finishes what is queued. The thread is never interrupted, since that would close the database's file. */
    @Override
    public void close() {
        open = false;
        offer(unchanged -> {});
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
