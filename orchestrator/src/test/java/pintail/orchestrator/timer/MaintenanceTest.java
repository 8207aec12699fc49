package pintail.orchestrator.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class MaintenanceTest {
    private static final Duration OFTEN = Duration.ofMillis(250);

    @Test
    void aTaskThatThrowsOrBlocksHoldsUpNoOther() throws InterruptedException {
        Semaphore begun = new Semaphore(0);
        Semaphore mayEnd = new Semaphore(0);
        AtomicBoolean due = new AtomicBoolean();
        Semaphore ticks = new Semaphore(0);
        try (Maintenance maintenance = new Maintenance()) {
            maintenance.everyWithoutBlocking(OFTEN, "throws", () -> {
                throw new IllegalStateException("expected by the test");
            });
            maintenance.whenDue(OFTEN, "blocks", due::get, () -> {
                begun.release();
                mayEnd.acquireUninterruptibly();
            });
            maintenance.everyWithoutBlocking(OFTEN, "counts", ticks::release);
            maintenance.start();
            try {
                assertThat(ticks.tryAcquire(2, 1, TimeUnit.MINUTES)).isTrue();
                assertThat(begun.availablePermits())
                        .as("runs before it was due")
                        .isZero();

                due.set(true);
                assertThat(begun.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
                ticks.drainPermits();
                assertThat(ticks.tryAcquire(2, 1, TimeUnit.MINUTES)).isTrue();

                mayEnd.release();
                assertThat(begun.tryAcquire(1, TimeUnit.MINUTES))
                        .as("a second run")
                        .isTrue();
            } finally {
                due.set(false);
                mayEnd.release(100);
            }
        }
    }
}
