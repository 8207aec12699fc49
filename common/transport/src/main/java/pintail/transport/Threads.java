package pintail.transport;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Creates named daemon threads, which never keep a process alive. */
public final class Threads {
    private static final Executor POOL = Executors.newCachedThreadPool(named("pooled"));

    private Threads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /**
     * Runs tasks in turn, on a thread that ends when idle. A task that finds {@code maxWaiting} before it is dropped.
     */
    public static ExecutorService dropping(String name, int maxWaiting) {
        return new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.MINUTES,
                new ArrayBlockingQueue<>(maxWaiting),
                named(name),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Like {@link #start}, on a thread that is used again, for short tasks that come by the hundred each second. */
    public static void startPooled(String name, Runnable task) {
        POOL.execute(() -> {
            Thread.currentThread().setName(name);
            task.run();
        });
    }

    public static Thread start(String name, Runnable task) {
        Thread thread = named(name).newThread(task);
        thread.start();
        return thread;
    }
}
