package pintail.transport.process;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import pintail.protocol.units.Durations;

/**
 * Decides what becomes of the processes that keep a program's output open after it has exited. Those that filter its
 * output or are computing get time to finish. The others are daemons, which would never finish, so they are ended.
 */
public final class BackgroundProcesses {
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(250);
    private static final long IDLE_CPU_MILLIS = 20;

    /**
     * How long they may stay after the program's exit.
     *
     * @param daemons until they get SIGTERM, and as long again until SIGKILL
     * @param all until the output counts as cut
     */
    public record Timeouts(Duration daemons, Duration all) {
        public static final Timeouts DEFAULT = new Timeouts(Duration.ofSeconds(5), Duration.ofMinutes(1));

        public String daemonsEnded() {
            return "idle background processes still had the output open " + Durations.format(daemons)
                    + " after the program had exited, and were ended; a script can wait for them, or redirect their output";
        }

        public String outputCut() {
            return "background processes were still at work " + Durations.format(all)
                    + " after the program had exited, and were ended, so its output may be incomplete;"
                    + " have the script wait for them";
        }
    }

    private final Timeouts timeouts;
    private final Supplier<List<ProcessStat>> members;
    private final String programsInput;
    private final long exitedAt = System.nanoTime();
    private final Map<ProcessId, Long> terminatedAt = new HashMap<>();
    private long sampledAt = exitedAt;
    private long cpuMillis;

    private boolean onlyIdleFilters;

    /**
     * {@code programsInput} is what the program's own stdin was, as /proc names it. To inherit that makes no filter.
     */
    public BackgroundProcesses(Timeouts timeouts, Supplier<List<ProcessStat>> members, String programsInput) {
        this.timeouts = timeouts;
        this.members = members;
        this.programsInput = programsInput;
    }

    /** Ends the daemons whose time is up, and answers whether the output may still be waited for. */
    public boolean mayContinue() throws IOException {
        long now = System.nanoTime();
        if (now - sampledAt >= SAMPLE_INTERVAL.toNanos()) {
            sampledAt = now;
            List<ProcessStat> processes = members.get();
            boolean busy = sample(processes);
            onlyIdleFilters = false;
            if (!busy && now - exitedAt >= timeouts.daemons.toNanos()) {
                List<ProcessId> daemons = daemonsAmong(processes, programsInput);
                onlyIdleFilters = daemons.isEmpty();
                terminate(daemons, now);
            }
            terminatedAt.forEach((daemon, since) -> {
                if (now - since >= timeouts.daemons.toNanos()) {
                    daemon.kill();
                }
            });
        }
        return now - exitedAt < timeouts.all.toNanos();
    }

    /** Whether the daemons' time is up and they have gone, but idle processes that read a pipe have not. */
    public boolean onlyIdleFiltersLeft() {
        return onlyIdleFilters;
    }

    public boolean endedDaemons() {
        return !terminatedAt.isEmpty();
    }

    /** Answers whether any of them has been computing since the last sample. */
    private boolean sample(List<ProcessStat> processes) {
        long before = cpuMillis;
        cpuMillis = processes.stream().mapToLong(ProcessStat::cpuMillis).sum();
        return Math.abs(cpuMillis - before) > IDLE_CPU_MILLIS
                || processes.stream().anyMatch(ProcessStat::running);
    }

    /** A filter may be waiting for the end of input that a daemon holds open, so it is spared. */
    private void terminate(List<ProcessId> allDaemons, long now) throws IOException {
        List<ProcessId> daemons = allDaemons.stream()
                .filter(daemon -> !terminatedAt.containsKey(daemon))
                .toList();
        daemons.forEach(daemon -> terminatedAt.put(daemon, now));
        Termination.signal(daemons);
    }

    /**
     * All but the filters, such as tee, and their descendants. A filter reads a pipe, and ends when its writers have.
     */
    public static List<ProcessId> daemonsAmong(List<ProcessStat> processes, String programsInput) {
        Set<Long> filters = new HashSet<>();
        for (int known = -1; known < filters.size(); ) {
            known = filters.size();
            for (ProcessStat process : processes) {
                String input = OpenFiles.of(process.id().pid(), 0);
                if (filters.contains(process.parent()) || (input.startsWith("pipe:") && !input.equals(programsInput))) {
                    filters.add(process.id().pid());
                }
            }
        }
        return processes.stream()
                .map(ProcessStat::id)
                .filter(process -> !filters.contains(process.pid()))
                .toList();
    }
}
