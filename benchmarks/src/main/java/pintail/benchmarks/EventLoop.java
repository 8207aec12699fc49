package pintail.benchmarks;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs all simulated nodes and runners on one thread, with their sockets and timers. */
final class EventLoop {
    final Selector selector;

    private final PriorityQueue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::due));
    private final Queue<Runnable> fromOutside = new ConcurrentLinkedQueue<>();

    private record Timer(long due, Runnable task) {}

    EventLoop() throws IOException {
        selector = Selector.open();
    }

    void after(Duration pause, Runnable task) {
        timers.add(new Timer(System.nanoTime() + pause.toNanos(), task));
    }

    /** For other threads. */
    void post(Runnable task) {
        fromOutside.add(task);
        selector.wakeup();
    }

    void run() throws IOException {
        while (true) {
            long pause = timers.isEmpty() ? 1000 : (timers.element().due - System.nanoTime()) / 1_000_000;
            if (!timers.isEmpty() && timers.element().due <= System.nanoTime()) {
                selector.selectNow(EventLoop::serve);
            } else {
                selector.select(EventLoop::serve, Math.max(1, pause));
            }
            for (Runnable task = fromOutside.poll(); task != null; task = fromOutside.poll()) {
                task.run();
            }
            for (long now = System.nanoTime(); !timers.isEmpty() && timers.element().due <= now; ) {
                timers.remove().task.run();
            }
        }
    }

    private static void serve(SelectionKey key) {
        if (key.isValid()) {
            ((SimulatedConnection) key.attachment()).ready(key);
        }
    }
}
