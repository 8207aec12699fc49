package pintail.agent.share;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.agent.enforce.Site;
import pintail.agent.launch.InputFeed;
import pintail.agent.launch.Scratch;
import pintail.agent.process.KernelFiles;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareStatus;
import pintail.transport.Threads;

/** One share and the thread that sees it through, so that no share ever waits for another's disk or processes. */
final class Share {
    private static final Logger LOG = LoggerFactory.getLogger(Share.class);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int REMOVAL_TRIES = 100;

    private final NodeName node;
    private final ShareStore store;
    private final Consumer<ShareStatus> onChange;
    private final Wishes wishes = new Wishes();
    private final InputFeed input = new InputFeed();
    private final CountDownLatch settled = new CountDownLatch(1);
    private volatile ShareStatus status;

    /** {@code onChange} hears of the share's start and of its end. */
    Share(NodeName node, ShareStore store, ShareStatus status, Consumer<ShareStatus> onChange) {
        this.node = node;
        this.store = store;
        this.status = status;
        this.onChange = onChange;
    }

    void launch(Starter starter, Launch launch, Runnable onForgotten) {
        ShareId id = status.id();
        Threads.start("share-" + id, () -> live(starter.start(id, launch, wishes, input), false, onForgotten));
    }

    void inherit(ShareRecord record, Runnable onForgotten) {
        input.close();
        Threads.start("share-" + status.id(), () -> live(record, true, onForgotten));
    }

    ShareStatus status() {
        return status;
    }

    Wishes wishes() {
        return wishes;
    }

    InputFeed input() {
        return input;
    }

    /** Waits until the share has ended or its thread has let go of it, and answers whether that came in time. */
    boolean awaitSettled(long deadlineNanos) throws InterruptedException {
        return settled.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    private void live(ShareRecord record, boolean inherited, Runnable onForgotten) {
        try {
            ShareStatus last = record.status().end() != null
                    ? record.status()
                    : watch(new Watch(node, store, record, inherited, wishes));
            input.close();
            if (record.placement() != null) {
                remove(record.placement().site());
                Scratch scratch = record.placement().scratch();
                if (scratch != null) {
                    scratch.remove();
                }
            }
            update(last);
            LOG.info("Share {} ended: {}", last.id(), last.end());
            settled.countDown();
            while (!wishes.forgotten()) {
                wishes.pause(Duration.ofDays(1));
            }
            store.delete(last.id());
            onForgotten.run();
        } catch (InterruptedException detached) {
            settled.countDown();
        } catch (IOException failure) {
            LOG.warn("Cannot delete the record of share {}: {}", status.id(), KernelFiles.reason(failure));
            onForgotten.run();
        }
    }

    private ShareStatus watch(Watch watch) throws InterruptedException {
        while (true) {
            try {
                return watch.untilEnd(this::update);
            } catch (IOException | RuntimeException failure) {
                LOG.warn("Cannot watch share {}, and will try again: {}", status.id(), failure.toString());
                wishes.pause(RETRY);
            }
        }
    }

    private void remove(Site site) throws InterruptedException {
        for (int tries = 1; !site.remove(); tries++) {
            if (tries == REMOVAL_TRIES) {
                LOG.warn("Cannot remove {}", site);
                return;
            }
            wishes.pause(Duration.ofMillis(tries));
        }
    }

    private void update(ShareStatus next) {
        ShareStatus before = status;
        status = next;
        if (!Objects.equals(before.pid(), next.pid()) || !Objects.equals(before.end(), next.end())) {
            onChange.accept(next);
        }
    }
}
