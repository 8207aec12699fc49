package pintail.jobdriver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import pintail.jobdriver.child.Spawner;
import pintail.jobdriver.command.CommandPipeline;
import pintail.jobdriver.process.JobProcessLeases;
import pintail.jobdriver.process.LeaseQueue;
import pintail.jobdriver.process.OomKills;
import pintail.jobdriver.process.Pipeline;
import pintail.jobdriver.stream.StreamPipeline;
import pintail.jobdriver.text.ProcessLog;
import pintail.jobdriver.uima.JobProcessUserJvm;
import pintail.protocol.ShareId;
import pintail.protocol.items.LeaseGrant;
import pintail.protocol.items.ProcessReport;
import pintail.protocol.job.JobStartupConfig;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.ItemInputMode;
import pintail.protocol.work.JobSpec;
import pintail.transport.BrokerLink;
import pintail.transport.QueueAddress;
import pintail.transport.Threads;

/**
 * A job process: it runs the job's program on one thread for each pipeline, and exchanges items and results with the
 * driver.
 */
final class JobProcess implements JobComponent {
    private final ShareId self;
    private final LeaseQueue leaseQueue;
    private final List<Thread> pipelines = new ArrayList<>();

    /** Starts the pipelines at once, so that stream workers load while the broker is being reached. */
    JobProcess(JobStartupConfig config, Path logFolder, ProcessLog log) {
        self = config.share();
        JobSpec spec = config.spec();
        leaseQueue = new LeaseQueue(
                new JobProcessLeases(
                        ProcessMainLoop.CLOCK,
                        spec.pipelines(),
                        spec.inputMode().itemsAtOnce()),
                ProcessMainLoop.CLOCK,
                log);
        try {
            IntFunction<Pipeline> maker = pipelinesOf(config, logFolder, log);
            for (int number = 0; number < spec.pipelines(); number++) {
                Pipeline pipeline = maker.apply(number);
                pipelines.add(Threads.start("pipeline-" + number, () -> {
                    try {
                        pipeline.run();
                    } catch (InterruptedException interrupted) {
                        Thread.currentThread().interrupt();
                    }
                }));
            }
        } catch (Refusal unrunnable) {
            leaseQueue.failInitialization(unrunnable.getMessage());
        }
    }

    @Override
    public void run(BrokerLink link) throws InterruptedException {
        link.onReconnect(leaseQueue::reconnected);
        link.listen(
                QueueAddress.process(self),
                LeaseGrant.class,
                grant -> leaseQueue.receive(
                        grant.message(), grant.sender().share().number()));
        // A send can block on a full queue, which must not keep the process from ending.
        Threads.start("reporter", () -> {
            try {
                OomKills kills = new OomKills();
                // After such a kill the agent ends the share, and says whose fault it was.
                for (ProcessReport report = leaseQueue.awaitReport(); !kills.any(); report = leaseQueue.awaitReport()) {
                    link.send(QueueAddress.driver(self.work()), report);
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
        leaseQueue.awaitDrain(Long.MAX_VALUE);
        for (Thread pipeline : pipelines) {
            pipeline.join();
        }
        leaseQueue.awaitAcknowledgement();
    }

    @Override
    public void stop() {
        leaseQueue.abort();
    }

    @Override
    public void drain() {
        leaseQueue.drain();
    }

    @Override
    public int exitCode() {
        return leaseQueue.exitCode();
    }

    private IntFunction<Pipeline> pipelinesOf(JobStartupConfig config, Path logFolder, ProcessLog log) {
        ItemInputMode inputMode = config.spec().inputMode();
        if (inputMode instanceof ItemInputMode.Uima uima) {
            return new JobProcessUserJvm(config, uima.job(), leaseQueue, log)::pipeline;
        }
        Spawner spawner = new Spawner(log);
        return number -> inputMode instanceof ItemInputMode.PerItem perItem
                ? new CommandPipeline(config, perItem, logFolder, leaseQueue, spawner, log)
                : new StreamPipeline(config, (ItemInputMode.Stream) inputMode, leaseQueue, log);
    }
}
