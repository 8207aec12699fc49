package pintail.jobdriver.child;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.UserContext;
import pintail.transport.process.BackgroundProcesses;
import pintail.transport.process.OpenFiles;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessStat;
import pintail.transport.process.ProcessTable;
import pintail.transport.process.ProcessTree;
import pintail.transport.process.Termination;

/** All the processes of one run of a command, its orphans included. Nothing is looked up until they are needed. */
public final class CommandProcesses {
    private static final long POLL_MILLIS = 20;
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(5);

    private final String mark = Long.toHexString(ThreadLocalRandom.current().nextLong());
    private long root = -1;
    private @Nullable ProcessTree tree;

    /** Lets time pass while processes are ending. */
    public interface Pause {
        void run(long millis) throws IOException, InterruptedException;
    }

    /** Marks the environment of the command that is about to start, since orphans keep that. */
    public CommandProcesses(ProcessBuilder builder) {
        builder.environment().put(UserContext.RUN_MARK_VARIABLE, mark);
    }

    public synchronized void startedAs(long pid) {
        root = pid;
    }

    private ProcessTree tree() {
        if (tree == null) {
            tree = ProcessTree.marked(UserContext.RUN_MARK_VARIABLE + "=" + mark);
            ProcessStat.of(root)
                    .filter(CommandProcesses::isOwnChild)
                    .map(ProcessStat::id)
                    .ifPresent(tree::add);
            tree.addSession(root);
        }
        return tree;
    }

    private synchronized List<ProcessStat> members() {
        return tree().membersIn(ProcessTable.since(System.nanoTime()));
    }

    /**
     * Also finds orphans that have replaced their environment, by the pipes that they hold. This JVM's children have
     * all its pipes until their exec.
     */
    synchronized List<ProcessStat> membersWithHoldersOf(Set<String> pipes) {
        ProcessTable table = ProcessTable.since(System.nanoTime());
        table.byPid().values().stream()
                .filter(process -> process.id().pid() != ProcessHandle.current().pid() && !isOwnChild(process))
                .filter(process -> tree().mayInclude(process))
                .map(ProcessStat::id)
                .filter(process -> OpenFiles.of(process.pid()).anyMatch(pipes::contains))
                .forEach(tree()::add);
        return tree().membersIn(table);
    }

    private static boolean isOwnChild(ProcessStat process) {
        return process.parent() == ProcessHandle.current().pid();
    }

    /** Whether filters are left, and no daemon that could keep them from ending. */
    public boolean hasOnlyFilters(String commandsInput) {
        List<ProcessStat> left = members();
        return !left.isEmpty()
                && BackgroundProcesses.daemonsAmong(left, commandsInput).isEmpty();
    }

    public void terminate() throws IOException {
        Termination.signal(members().stream().map(ProcessStat::id).toList());
    }

    /** Sends SIGKILL to each, and to any that they start meanwhile. It does not wait for their end. */
    public void kill() {
        long deadline = System.nanoTime() + KILL_TIMEOUT.toNanos();
        Set<ProcessId> killed = new HashSet<>();
        List<ProcessId> found;
        do {
            found = members().stream()
                    .map(ProcessStat::id)
                    .filter(id -> !killed.contains(id))
                    .toList();
            found.forEach(ProcessId::kill);
        } while (killed.addAll(found) && System.nanoTime() - deadline < 0);
    }

    /** Waits until none is left, and sends SIGKILL after the grace. With no grace, that is left to the agent. */
    public void awaitEnd(@Nullable Duration grace, Pause pause) throws IOException, InterruptedException {
        long since = System.nanoTime();
        for (List<ProcessStat> left = members(); !left.isEmpty(); left = members()) {
            Duration waited = Duration.ofNanos(System.nanoTime() - since);
            if (grace != null && waited.compareTo(grace) >= 0) {
                left.forEach(process -> process.id().kill());
                if (waited.compareTo(grace.plus(KILL_TIMEOUT)) >= 0) {
                    return;
                }
            }
            pause.run(Math.min(POLL_MILLIS + waited.toMillis() / 10, 10 * POLL_MILLIS));
        }
    }
}
