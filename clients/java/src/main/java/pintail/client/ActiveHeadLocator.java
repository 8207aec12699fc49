package pintail.client;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import pintail.protocol.text.Refusal;

/** Finds the active one among several heads, without blocking on a head that is paused. */
final class ActiveHeadLocator {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration FAILOVER_CHECK_INTERVAL = Duration.ofSeconds(3);
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "exchange");
        thread.setDaemon(true);
        return thread;
    });

    interface Exchange {
        Response run() throws IOException;
    }

    private ActiveHeadLocator() {}

    /** Asks all at once. A standby does not listen, and a head whose lease has run out answers 503. */
    static Credentials activeAmong(List<Credentials> heads, Duration timeout) throws IOException {
        Duration probeTimeout = timeout.compareTo(PROBE_TIMEOUT) < 0 ? timeout : PROBE_TIMEOUT;
        BlockingQueue<Integer> finished = new LinkedBlockingQueue<>();
        List<CompletableFuture<Response>> probes = new ArrayList<>();
        for (Credentials head : heads) {
            int index = probes.size();
            probes.add(begin(() -> Http.exchange(head, null, Request.get("/info"), probeTimeout, null)));
            var unused = probes.get(index).whenComplete((answer, failure) -> finished.add(index));
        }
        SortedSet<String> causes = new TreeSet<>();
        Failure untrusted = null;
        for (int left = heads.size(); left > 0; left--) {
            try {
                int index = finished.take();
                Response answer = outcome(probes.get(index));
                if (answer.status() < 500) {
                    return heads.get(index);
                }
                causes.add(answer.refusal().getMessage());
            } catch (IOException noAnswer) {
                causes.add(String.valueOf(Failure.of(noAnswer).getMessage()));
            } catch (Failure certificate) {
                untrusted = certificate;
            } catch (InterruptedException interrupted) {
                throw cancelled();
            }
        }
        if (untrusted != null) {
            throw untrusted;
        }
        throw new IOException(String.join("; ", causes));
    }

    /**
     * Gives {@code exchange} up if, while it lasts, the cluster turns out to be served by another head than
     * {@code asked}.
     */
    static Response runUnlessFailedOver(ClusterAddress cluster, Credentials asked, Exchange exchange)
            throws IOException {
        CompletableFuture<Response> answer = begin(exchange);
        AtomicBoolean checking = new AtomicBoolean();
        while (true) {
            try {
                answer.get(FAILOVER_CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
                return outcome(answer);
            } catch (ExecutionException failed) {
                return outcome(answer);
            } catch (TimeoutException slow) {
                if (!checking.getAndSet(true)) {
                    THREADS.execute(() -> {
                        if (hasMoved(cluster, asked)) {
                            answer.completeExceptionally(
                                    new Http.Broken(new NoActiveHead("another head has taken over")));
                        }
                        checking.set(false);
                    });
                }
            } catch (InterruptedException interrupted) {
                throw cancelled();
            }
        }
    }

    private static boolean hasMoved(ClusterAddress cluster, Credentials asked) {
        try {
            return !cluster.fetchCredentials(PROBE_TIMEOUT).url().equals(asked.url());
        } catch (IOException | Failure | Refusal noBetterHead) {
            return false;
        }
    }

    private static CompletableFuture<Response> begin(Exchange exchange) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return exchange.run();
                    } catch (IOException failure) {
                        throw new CompletionException(failure);
                    }
                },
                THREADS);
    }

    private static Response outcome(CompletableFuture<Response> done) throws IOException {
        try {
            return done.join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof IOException noAnswer) {
                throw noAnswer;
            }
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    private static CancellationException cancelled() {
        Thread.currentThread().interrupt();
        return new CancellationException("interrupted");
    }
}
