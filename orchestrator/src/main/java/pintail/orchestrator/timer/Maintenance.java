package pintail.orchestrator.timer;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.UUID;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.simpl.RAMJobStore;
import org.quartz.simpl.SimpleThreadPool;

/** Runs the head's periodic tasks on Quartz. */
public final class Maintenance implements AutoCloseable {
    private static final String TASK = "task";

    private final Scheduler quartz;
    private volatile boolean serving;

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

    /** For a task that counts how long others are silent, which says nothing of them while the head still starts. */
    public void everyWhileServing(Duration interval, String name, Runnable task) {
        every(interval, name, () -> {
            if (serving) {
                task.run();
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

    private void schedule(String name, Runnable task, ScheduleBuilder<?> schedule) {
        var job = JobBuilder.newJob(TaskJob.class).withIdentity(name).build();
        job.getJobDataMap().put(TASK, task);
        try {
            quartz.scheduleJob(
                    job, TriggerBuilder.newTrigger().withSchedule(schedule).build());
        } catch (SchedulerException failure) {
            throw new IllegalStateException("cannot schedule " + name, failure);
        }
    }

    @Override
    public void close() {
        try {
            quartz.shutdown(true);
        } catch (SchedulerException failure) {
            throw new IllegalStateException("cannot stop Quartz", failure);
        }
    }
}
