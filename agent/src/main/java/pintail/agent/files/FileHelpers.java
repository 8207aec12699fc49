package pintail.agent.files;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.agent.launch.JvmCommands;
import pintail.agent.launch.Privileges;
import pintail.protocol.NodeName;
import pintail.protocol.UserName;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.ToAgent;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.transport.Threads;

/**
 * Passes queries about log folders to helper processes. Each user has a queue, a thread and a helper, so none holds up
 * another.
 */
public final class FileHelpers implements AutoCloseable {
    private static final int MAX_WAITING = 256;
    /** A helper gives each file that it makes the mode that its work's umask leaves. */
    private static final List<String> WITHOUT_UMASK = List.of("/bin/sh", "-c", "umask 0 && exec \"$@\"", "helper");

    /** How long one answer may take, and how long an unused helper is kept. */
    public record Timeouts(Duration answer, Duration idle) {
        public static final Timeouts DEFAULT = new Timeouts(Duration.ofSeconds(20), Duration.ofMinutes(1));
    }

    private final NodeName node;
    private final Privileges privileges;
    private final JvmCommands jvms;
    private final Timeouts timeout;
    private final Map<UserName, UserQueue> queues = new HashMap<>();

    public FileHelpers(NodeName node, Privileges privileges, JvmCommands jvms, Timeouts timeout) {
        this.node = node;
        this.privileges = privileges;
        this.jvms = jvms;
        this.timeout = timeout;
    }

    /** Has {@code replies} called on the user's thread. Returns false if too many of the user's reads are waiting. */
    public synchronized boolean submit(ToAgent.Read read, Consumer<AgentReply> replies) {
        return queues.computeIfAbsent(read.user(), UserQueue::new).waiting.offer(new Question(read, replies));
    }

    @Override
    public synchronized void close() {
        queues.values().forEach(queue -> {
            queue.thread.interrupt();
            queue.dismissHelper();
        });
    }

    private synchronized boolean retire(UserQueue queue) {
        return queue.waiting.isEmpty() && queues.remove(queue.user, queue);
    }

    private record Question(ToAgent.Read read, Consumer<AgentReply> replies) {}

    private final class UserQueue {
        private final BlockingQueue<Question> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
        private final AtomicReference<@Nullable HelperProcess> helper = new AtomicReference<>();
        private final UserName user;
        private final Thread thread;

        UserQueue(UserName user) {
            this.user = user;
            thread = Threads.start("files-" + user, this::serve);
        }

        private void serve() {
            try {
                while (true) {
                    Question question = waiting.poll(timeout.idle.toNanos(), TimeUnit.NANOSECONDS);
                    if (question != null) {
                        answer(question.read, question.replies);
                    } else if (retire(this)) {
                        return;
                    }
                }
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            } finally {
                synchronized (FileHelpers.this) {
                    queues.remove(user, this);
                }
                dismissHelper();
            }
        }

        private void answer(ToAgent.Read read, Consumer<AgentReply> replies) throws InterruptedException {
            try {
                HelperProcess running = helper.get();
                if (running == null || !running.alive()) {
                    running = new HelperProcess(Stream.of(privileges.dropTo(user), WITHOUT_UMASK, jvms.fileHelper())
                            .flatMap(List::stream)
                            .toList());
                    helper.set(running);
                }
                running.ask(read, timeout.answer, replies);
            } catch (IOException | Refusal failure) {
                dismissHelper();
                String why = "cannot read the files of " + user + " on node " + node + ": " + failure.getMessage();
                replies.accept(new AgentReply(read.request(), null, Texts.oneLine(why)));
            }
        }

        private void dismissHelper() {
            HelperProcess dismissed = helper.getAndSet(null);
            if (dismissed != null) {
                dismissed.close();
            }
        }
    }
}
