package pintail.system.simulation;

import pintail.jobdriver.driver.Driver;
import pintail.jobdriver.driver.DriverStorage;
import pintail.jobdriver.driver.ErrorPolicy;
import pintail.jobdriver.driver.NoStorage;
import pintail.protocol.WorkId;
import pintail.protocol.items.ProcessReport;
import pintail.protocol.job.DriverReport;
import pintail.protocol.job.JobMembership;
import pintail.protocol.work.Completion;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.Role;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/** The real {@link Driver} in a simulated share. */
final class SimulatedDriver {
    private final SimulatedNode.Share share;
    private final World world;
    private final Driver driver;
    private long stepAt = Long.MAX_VALUE;

    /** {@code frailty} is its chance of dying between a sync and the acknowledgement, which a random kill seldom hits. */
    SimulatedDriver(World world, SimulatedNode.Share share, JobSpec spec, JobFolder folder, double frailty) {
        this.world = world;
        this.share = share;
        Messenger link = share.connect(Role.DRIVER);
        JobFolder.Segment segment = folder.open(share.id.number(), () -> {
                    if (world.chance(frailty)) {
                        share.exit(137);
                    }
                })
                .orElse(null);
        if (segment == null) {
            driver = new Driver(
                    share.id, spec, world, link, new NoStorage(), DriverStorage.Recovered.NONE, ErrorPolicy.NONE);
            driver.end(
                    new DriverReport.Outcome(Completion.DriverInitializationFailure, "a later driver has taken over"));
        } else {
            driver = new Driver(share.id, spec, world, link, segment, segment.past, ErrorPolicy.NONE);
            tell(() -> driver.supplied(segment.supply));
        }
        WorkId job = share.id.work();
        link.listen(
                QueueAddress.membership(job),
                JobMembership.class,
                membership -> tell(() -> driver.receive(membership.message(), membership.epoch())));
        link.listen(
                QueueAddress.driver(job),
                ProcessReport.class,
                report -> tell(() ->
                        driver.receive(report.message(), report.sender().share().number())));
        share.onTerminate = () -> {
            tell(driver::stop);
            share.life.after(2000, () -> share.exit(0));
        };
        stepWithin(0);
    }

    /** The step comes a moment later, so that a crash can fall between a result and its sync. */
    private void tell(Runnable news) {
        news.run();
        stepWithin(world.upTo(10));
    }

    private void stepWithin(long millis) {
        long at = world.millis() + millis;
        if (at < stepAt) {
            stepAt = at;
            share.life.after(millis, () -> {
                if (stepAt == at) {
                    stepAt = Long.MAX_VALUE;
                    stepWithin(Math.max(1, driver.step()));
                    if (driver.finished()) {
                        share.exit(0);
                    }
                }
            });
        }
    }
}
