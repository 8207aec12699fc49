package pintail.jobdriver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import pintail.jobdriver.child.Spawner;
import pintail.jobdriver.command.CommandPipeline;
import pintail.jobdriver.process.Desk;
import pintail.jobdriver.process.LeaseBook;
import pintail.jobdriver.process.OomKills;
import pintail.jobdriver.process.Pipeline;
import pintail.jobdriver.stream.StreamPipeline;
import pintail.jobdriver.text.ProcessLog;
import pintail.jobdriver.uima.ProcessGuest;
import pintail.protocol.Refusal;
import pintail.protocol.ShareId;
import pintail.protocol.items.LeaseGrant;
import pintail.protocol.items.ProcessReport;
import pintail.protocol.job.JobStartupConfig;
import pintail.protocol.work.ItemInputMode;
import pintail.protocol.work.JobSpec;
import pintail.transport.BrokerLink;
import pintail.transport.QueueAddress;
import pintail.transport.Threads;

/** Runs a job's program on one thread for each pipeline, and keeps in touch with the driver. */
final class JobProcess implements Part {
    private final ShareId self;
    private final Desk desk;
    private final List<Thread> pipelines = new ArrayList<>();

    /** Starts the pipelines at once, so that stream workers load while the broker is being reached. */
    JobProcess(JobStartupConfig brief, Path logFolder, ProcessLog log) {
        self = brief.share();
        JobSpec spec = brief.spec();
        desk = new Desk(
                new LeaseBook(Lifetime.CLOCK, spec.pipelines(), spec.delivery().itemsAtOnce()), Lifetime.CLOCK, log);
        try {
            IntFunction<Pipeline> maker = pipelinesOf(brief, logFolder, log);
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
            desk.failInitialization(unrunnable.getMessage());
        }
    }

    @Override
    public void run(BrokerLink link) throws InterruptedException {
        link.onReconnect(desk::reconnected);
        link.listen(
                QueueAddress.process(self),
                LeaseGrant.class,
                grant -> desk.receive(grant.message(), grant.sender().share().number()));
        // A send can block on a full queue, which must not keep the process from ending.
        Threads.start("reporter", () -> {
            try {
                OomKills kills = new OomKills();
                // After such a kill the agent ends the share, and says whose fault it was.
                for (ProcessReport report = desk.awaitReport(); !kills.any(); report = desk.awaitReport()) {
                    link.send(QueueAddress.driver(self.work()), report);
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
        desk.awaitDrain(Long.MAX_VALUE);
        for (Thread pipeline : pipelines) {
            pipeline.join();
        }
        desk.awaitAcknowledgement();
    }

    @Override
    public void stop() {
        desk.abort();
    }

    @Override
    public void drain() {
        desk.drain();
    }

    @Override
    public int exitCode() {
        return desk.exitCode();
    }

    private IntFunction<Pipeline> pipelinesOf(JobStartupConfig brief, Path logFolder, ProcessLog log) {
        ItemInputMode inputMode = brief.spec().delivery();
        if (inputMode instanceof ItemInputMode.Uima uima) {
            return new ProcessGuest(brief, uima.job(), desk, log)::pipeline;
        }
        Spawner spawner = new Spawner(log);
        return number -> inputMode instanceof ItemInputMode.PerItem perItem
                ? new CommandPipeline(brief, perItem, logFolder, desk, spawner, log)
                : new StreamPipeline(brief, (ItemInputMode.Stream) inputMode, desk, log);
    }
}
