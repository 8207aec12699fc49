package pintail.jobdriver.child;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pintail.transport.Threads;

/**
 * The threads that work for one share of a runner. They are named after it, their failures are its own, and they are
 * interrupted when it is over. A thread that one of them starts through this class belongs to the same share.
 */
public final class ShareThreads {
    private static final ThreadLocal<ShareThreads> CURRENT = new ThreadLocal<>();

    /** Threads are reused, since a small job would otherwise start a dozen. */
    private static final ExecutorService POOL = Executors.newCachedThreadPool(Threads.named("idle"));

    private final String prefix;
    private final Consumer<Throwable> onFailure;
    private final Set<Running> running = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** What a thread does. An interrupt just ends it. */
    public interface Task {
        void run() throws InterruptedException;
    }

    /** A task that has been started. */
    public static final class Running {
        private final CountDownLatch ended = new CountDownLatch(1);
        private final boolean copiesOutput;
        private @Nullable Thread thread;
        private boolean interrupted;

        private Running(boolean copiesOutput) {
            this.copiesOutput = copiesOutput;
        }

        public void join() throws InterruptedException {
            ended.await();
        }

        public void join(long millis) throws InterruptedException {
            var unused = ended.await(millis, TimeUnit.MILLISECONDS);
        }

        public synchronized void interrupt() {
            interrupted = true;
            if (thread != null) {
                thread.interrupt();
            }
        }

        private synchronized void runsOn(@Nullable Thread current) {
            thread = current;
            if (interrupted) {
                interrupt();
            }
        }
    }

    public ShareThreads(String prefix, Consumer<Throwable> onFailure) {
        this.prefix = prefix;
        this.onFailure = onFailure;
    }

    /** For the share of the calling thread. */
    public static Running start(String name, Task task) {
        return current().run(name, task);
    }

    /** For a task that copies a program's output to the log, and ends by itself once the program has been killed. */
    public static Running startCopying(String name, Task task) {
        return current().run(name, task, true);
    }

    private static ShareThreads current() {
        ShareThreads share = CURRENT.get();
        return share != null
                ? share
                : new ShareThreads("", failure -> {
                    throw new IllegalStateException(failure);
                });
    }

    public Running run(String name, Task task) {
        return run(name, task, false);
    }

    private Running run(String name, Task task, boolean copiesOutput) {
        Running started = new Running(copiesOutput);
        running.add(started);
        if (closed) {
            started.interrupt();
        }
        POOL.execute(() -> {
            Thread.currentThread().setName(prefix + name);
            CURRENT.set(this);
            started.runsOn(Thread.currentThread());
            try {
                task.run();
            } catch (InterruptedException ended) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error failure) {
                onFailure.accept(failure);
            } finally {
                started.runsOn(null);
                CURRENT.remove();
                Thread.currentThread().setName("idle");
                running.remove(started);
                started.ended.countDown();
            }
        });
        return started;
    }

    /** Returns at once. {@code afterwards} runs when every thread has ended, which one in a hung file system may not. */
    public void close(Duration forOutput, Runnable afterwards) {
        closed = true;
        POOL.execute(() -> {
            try {
                List<Running> left = List.copyOf(running);
                left.stream().filter(task -> !task.copiesOutput).forEach(task -> POOL.execute(task::interrupt));
                for (Running task : left) {
                    if (task.copiesOutput) {
                        task.join(forOutput.toMillis());
                        task.interrupt();
                    }
                }
                while (!running.isEmpty()) {
                    for (Running task : running) {
                        task.join();
                    }
                }
                afterwards.run();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
