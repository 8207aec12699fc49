package pintail.orchestrator.timer;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.simpl.RAMJobStore;
import org.quartz.simpl.SimpleThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.transport.Threads;

/** Runs the head's periodic tasks: on Quartz, or on a timer if they are frequent and never block. */
public final class Maintenance implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);
    private static final String TASK = "task";
    private static final Duration TICK = Duration.ofMillis(250);

    private final List<TimedTask> timedTasks = new CopyOnWriteArrayList<>();
    private final Scheduler quartz;
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(1, Threads.named("ticks"));
    private volatile boolean serving;
    private long ticks;

    /** {@code period} is in ticks. */
    private record TimedTask(long period, String name, Runnable task) {}

    /** Quartz makes one of these for each run. */
    @DisallowConcurrentExecution
    public static final class TaskJob implements Job {
        @Override
        public void execute(JobExecutionContext context) {
            ((Runnable) requireNonNull(context.getMergedJobDataMap().get(TASK))).run();
        }
    }

    public Maintenance() {
        String name = "maintenance-" + UUID.randomUUID();
        SimpleThreadPool threads = new SimpleThreadPool(2, Thread.NORM_PRIORITY);
        threads.setMakeThreadsDaemons(true);
        threads.setThreadNamePrefix("maintenance");
        RAMJobStore jobs = new RAMJobStore();
        // After a pause, runs that were missed are dropped rather than made all at once.
        jobs.setMisfireThreshold(1000);
        try {
            DirectSchedulerFactory.getInstance().createScheduler(name, name, threads, jobs);
            quartz = DirectSchedulerFactory.getInstance().getScheduler(name);
        } catch (SchedulerException failure) {
            throw new IllegalStateException("cannot set up Quartz", failure);
        }
    }

    /** No task runs before this. */
    public void start() {
        var unused = timer.scheduleWithFixedDelay(this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
        try {
            quartz.start();
        } catch (SchedulerException failure) {
            throw new IllegalStateException("cannot start Quartz", failure);
        }
    }

    /** From now on, agents, drivers and users can reach the head. */
    public void noteServing() {
        serving = true;
    }

    /**
     * Like {@link #everyWithoutBlocking}, for a task that counts how long others are silent, which says nothing of them
     * while the head still starts.
     */
    public void everyWhileServing(Duration interval, String name, Runnable task) {
        everyWithoutBlocking(interval, name, () -> {
            if (serving) {
                task.run();
            }
        });
    }

    /**
     * For a frequent task that never waits for the store, a file or an answer. All such tasks share one timer, since
     * waking a thread costs more than they do, so {@code interval} counts in whole quarters of a second.
     */
    public void everyWithoutBlocking(Duration interval, String name, Runnable task) {
        timedTasks.add(new TimedTask(Math.max(1, interval.dividedBy(TICK)), name, task));
    }

    private void tick() {
        ticks++;
        for (TimedTask timed : timedTasks) {
            if (ticks % timed.period == 0) {
                try {
                    timed.task.run();
                } catch (RuntimeException failure) {
                    LOG.error("The periodic task {} failed", timed.name, failure);
                }
            }
        }
    }

    /** Runs a task that may block only when {@code due}, which must not, says so. That spares an idle head the trigger. */
    public void whenDue(Duration interval, String name, BooleanSupplier due, Runnable task) {
        AtomicBoolean pending = new AtomicBoolean();
        JobDetail job = jobOf(name, () -> {
            try {
                task.run();
            } finally {
                pending.set(false);
            }
        });
        try {
            quartz.addJob(job, false);
        } catch (SchedulerException failure) {
            throw new IllegalStateException("cannot schedule " + name, failure);
        }
        everyWithoutBlocking(interval, name, () -> {
            if (!pending.get() && due.getAsBoolean()) {
                pending.set(true);
                try {
                    quartz.triggerJob(job.getKey());
                } catch (SchedulerException failure) {
                    pending.set(false);
                    throw new IllegalStateException("cannot start " + name, failure);
                }
            }
        });
    }

    public void every(Duration interval, String name, Runnable task) {
        schedule(
                name,
                task,
                SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(interval.toMillis())
                        .repeatForever()
                        .withMisfireHandlingInstructionNextWithRemainingCount());
    }

    private static JobDetail jobOf(String name, Runnable task) {
        JobDetail job = JobBuilder.newJob(TaskJob.class)
                .withIdentity(name)
                .storeDurably()
                .build();
        job.getJobDataMap().put(TASK, task);
        return job;
    }

    private void schedule(String name, Runnable task, ScheduleBuilder<?> schedule) {
        try {
            quartz.scheduleJob(
                    jobOf(name, task),
                    TriggerBuilder.newTrigger().withSchedule(schedule).build());
        } catch (SchedulerException failure) {
            throw new IllegalStateException("cannot schedule " + name, failure);
        }
    }

    @Override
    public void close() {
        timer.shutdown();
        try {
            timer.awaitTermination(1, TimeUnit.MINUTES);
            quartz.shutdown(true);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (SchedulerException failure) {
            throw new IllegalStateException("cannot stop Quartz", failure);
        }
    }
}
