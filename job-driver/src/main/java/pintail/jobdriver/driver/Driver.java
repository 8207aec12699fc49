package pintail.jobdriver.driver;

import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.ShareId;
import pintail.protocol.files.IoFailures;
import pintail.protocol.items.Item;
import pintail.protocol.items.Lease;
import pintail.protocol.items.LeaseEvent;
import pintail.protocol.items.LeaseGrant;
import pintail.protocol.items.ProcessReport;
import pintail.protocol.job.DriverReport.Outcome;
import pintail.protocol.job.DriverReport.Progress;
import pintail.protocol.job.JobMembership;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.ItemInputMode;
import pintail.protocol.work.JobSpec;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/**
 * A job's driver, for one thread: tell it what has happened, then call {@link #step}. Only that sends messages, and
 * only after syncing, so that nobody hears of a result that could still be lost.
 */
public final class Driver {
    /** How long a new driver waits for running processes to say which items they hold. */
    private static final long ROLL_CALL_MILLIS = 3000;

    private final ShareId self;
    private final JobSpec spec;
    private final InstantSource clock;
    private final Messenger messenger;
    private final Storage storage;
    private final Ledger ledger;
    private final Dispatcher dispatcher;
    private final Reporter reporter;
    private final Doubts doubts;
    private final Members members = new Members();
    private final SortedMap<Integer, Peer> peers = new TreeMap<>();
    private ItemCounts syncedCounts;
    private long syncedRemaining;
    private long rollCallEnd;

    private boolean storageFailed;
    private boolean closeAnnounced;
    private boolean stopping;
    private boolean deposed;
    private @Nullable Outcome outcome;

    private interface Change {
        void apply() throws IOException;
    }

    public Driver(
            ShareId self,
            JobSpec spec,
            InstantSource clock,
            Messenger messenger,
            Storage storage,
            Storage.Past past,
            Referee referee) {
        this.self = self;
        this.spec = spec;
        this.clock = clock;
        this.messenger = messenger;
        this.storage = storage;
        ledger = new Ledger(spec, storage, past, referee);
        dispatcher = new Dispatcher(ledger, self.number());
        reporter = new Reporter(self, messenger);
        doubts = new Doubts(ledger, dispatcher::nextLease, reporter::version);

        syncedCounts = past.counts();
        rollCallEnd = past.resumed() ? clock.millis() + ROLL_CALL_MILLIS : Long.MIN_VALUE;
    }

    public void supplied(Storage.Supply supply) {
        change(() -> ledger.supplied(supply));
    }

    /** Ends the job, unless it has ended already. */
    public void end(Outcome end) {
        if (!closed()) {
            outcome = end;
        }
    }

    public void receive(JobMembership membership, long epoch) {
        if (!membership.driver().equals(self)) {
            deposed |= membership.driver().number() > self.number();
            return;
        }
        reporter.acknowledged(membership.acknowledged());
        Optional.ofNullable(membership.rhythm()).ifPresent(reporter::follow);
        if (members.update(membership, epoch)) {
            doubts.observe(membership, epoch);
            // One at a time, since any of them may end the job.
            while (!closed() && doubts.anyDecided()) {
                change(doubts::settleOne);
            }
        }
        for (Peer peer : List.copyOf(peers.values())) {
            Optional<JobMembership.Member> member = members.find(peer.number());
            member.ifPresent(peer::listedAs);
            if (members.ended(peer.number())) {
                peers.remove(peer.number());
                takeBack(peer, member.filter(listed -> listed.standing() == JobMembership.Standing.CRASHED));
            }
        }
    }

    private void takeBack(Peer peer, Optional<JobMembership.Member> crash) {
        long mayBeRunning = (long) spec.pipelines() * spec.delivery().itemsAtOnce();
        for (Lease lease : peer.held()) {
            boolean started = mayBeRunning-- > 0;
            // News of short items lags, so after a crash any that the process held may be the cause.
            change(
                    crash.isPresent() && initialized(peer)
                            ? () -> doubts.died(
                                    lease.item(),
                                    peer.node(),
                                    new LeaseEvent.Died(lease.id(), crash.get().reason(), 0))
                            : () -> ledger.returned(lease.item(), started));
        }
    }

    public void receive(ProcessReport report, int process) {
        if (members.ended(process)) {
            return;
        }
        Peer peer = peers.computeIfAbsent(process, number -> new Peer(number, spec.pipelines()));
        members.find(process).ifPresent(peer::listedAs);
        for (LeaseEvent event : peer.take(report, self.number(), clock.millis())) {
            change(() -> apply(peer, event));
        }
    }

    private void apply(Peer peer, LeaseEvent event) throws IOException {
        Item item;
        if (event instanceof LeaseEvent.Held held && ledger.claim(held.lease().item())) {
            peer.hold(held.lease());
        } else if (event instanceof LeaseEvent.Finished run && (item = peer.release(run.lease())) != null) {
            doubts.finished(item, peer, run);
        } else if (event instanceof LeaseEvent.Died death && (item = peer.release(death.lease())) != null) {
            doubts.died(item, peer.node(), death);
        } else if (event instanceof LeaseEvent.Returned back && (item = peer.release(back.lease())) != null) {
            ledger.returned(item, back.started());
        }
    }

    /** Without a ready line, only a result shows that a stream worker can work. */
    private boolean needsResult() {
        return spec.delivery() instanceof ItemInputMode.Stream stream && !stream.ready();
    }

    private boolean initialized(Peer peer) {
        return peer.status().ready() && (!needsResult() || hasResult());
    }

    /** A failure that is in doubt, or was excused, still shows that the program can answer. */
    public boolean hasResult() {
        return ledger.hasResult() || doubts.anyAnswered();
    }

    public void reconnected() {
        reporter.reportAtOnce();
    }

    /** Takes no more results, and has the next step send a last report. */
    public void stop() {
        stopping = true;
        reporter.reportAtOnce();
    }

    /** Syncs, answers, hands out items and reports. Returns how many milliseconds may pass before the next step. */
    public long step() {
        if (deposed) {
            return Reporter.IDLE_STEP_MILLIS;
        }
        if (rollCallIsOver() && doubts.allowDispatch()) {
            change(() -> dispatcher.dispatch(peers.values()));
        }
        if (!storageFailed) {
            store(storage::sync);
        }
        if (!storageFailed) {
            syncedCounts = ledger.counts();
            syncedRemaining = ledger.remaining();
        }
        List<Progress> processes = new ArrayList<>();
        for (Peer peer : peers.values()) {
            ProcessReport.Status status = peer.status();
            processes.add(new Progress(
                    peer.number(),
                    peer.version(),
                    initialized(peer),
                    peer.held().size(),
                    status.investedMillis(),
                    status.initializationFailure(),
                    peer.active()));
            for (LeaseGrant grant : peer.grants(hasResult(), closed(), closed() && !closeAnnounced)) {
                messenger.send(QueueAddress.process(new ShareId(self.work(), peer.number())), grant);
            }
        }
        closeAnnounced = closed();
        return reporter.offer(
                new Reporter.State(
                        syncedCounts, syncedRemaining, ledger.exhausted() && doubts.isEmpty(), processes, outcome),
                clock.millis(),
                stopping || (!closed() && !doubts.isEmpty()));
    }

    private boolean rollCallIsOver() {
        if (clock.millis() >= rollCallEnd
                || members.allLive(
                        number -> peers.containsKey(number) && peers.get(number).joined())) {
            rollCallEnd = Long.MIN_VALUE;
        }
        return rollCallEnd == Long.MIN_VALUE;
    }

    /** Once the job has an outcome its counts stand still, so that they agree with the reason given. */
    private void change(Change change) {
        if (!closed()) {
            store(change);
            if (outcome == null) {
                outcome = ledger.outcome();
            }
        }
    }

    private void store(Change change) {
        try {
            change.apply();
        } catch (IOException failure) {
            storageFailed = true;
            outcome = new Outcome(Completion.CanceledByDriver, IoFailures.reason(failure));
        }
    }

    private boolean closed() {
        return outcome != null || stopping || deposed;
    }

    public @Nullable Outcome outcome() {
        return outcome;
    }

    /** Whether it may exit: it has been replaced, or stopped and the head knows all that it knows. */
    public boolean finished() {
        return deposed || (stopping && reporter.headIsUpToDate());
    }
}
