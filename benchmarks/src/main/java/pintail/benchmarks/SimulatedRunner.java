package pintail.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.command.Message;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Secret;
import pintail.protocol.ShareId;
import pintail.protocol.node.Launch;
import pintail.protocol.work.Role;
import pintail.transport.Frame;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;

/** A runner's connection, and the simulated drivers and job processes that use it. All their messages pass the broker. */
final class SimulatedRunner implements SimulatedConnection.Listener {
    private final Fleet fleet;
    private final SimulatedConnection connection;
    private final Map<QueueAddress, Hosted> readers = new HashMap<>();
    private final Map<Identity, Hosted> shares = new HashMap<>();
    private final List<Frame> unsent = new ArrayList<>();

    /** A driver or a job process. */
    abstract static class Hosted {
        final Fleet fleet;
        final ShareId id;
        final Identity identity;

        private final SimulatedRunner runner;
        private final Secret token;
        private boolean stopped;

        Hosted(SimulatedRunner runner, ShareId id, Launch.JobPart part) {
            fleet = runner.fleet;
            this.runner = runner;
            this.id = id;
            identity = Identity.of(id, part.role());
            token = part.credential();
        }

        abstract List<QueueAddress> addresses();

        abstract void start();

        abstract void report();

        abstract void take(Frame message);

        final void send(QueueAddress to, Object message) {
            runner.send(Frame.message(identity, to, message));
        }

        final void after(Duration pause, Runnable task) {
            fleet.loop.after(pause, () -> {
                if (!stopped) {
                    task.run();
                }
            });
        }

        final void stop() {
            stopped = true;
            runner.shares.remove(identity);
            addresses().forEach(address -> runner.readers.remove(address, this));
            runner.send(Frame.of(Frame.Kind.DETACH, identity));
        }
    }

    private SimulatedRunner(Fleet fleet, BrokerAccess access) {
        this.fleet = fleet;
        connection = new SimulatedConnection(fleet, access, Frame.LOGIN_PREFIX + access.cluster(), null, this);
    }

    static SimulatedRunner start(Fleet fleet, BrokerAccess access) {
        SimulatedRunner runner = new SimulatedRunner(fleet, access);
        runner.connection.connect();
        return runner;
    }

    Hosted host(ShareId id, Launch.JobPart part) {
        Hosted share =
                part.role() == Role.DRIVER ? new SimulatedDriver(this, id, part) : new SimulatedProcess(this, id, part);
        shares.put(share.identity, share);
        share.addresses().forEach(address -> readers.put(address, share));
        announce(share);
        share.start();
        return share;
    }

    private void announce(Hosted share) {
        send(Frame.attach(share.identity, share.token));
        if (share instanceof SimulatedDriver) {
            send(Frame.of(Frame.Kind.LISTEN, share.identity));
        }
        share.report();
    }

    /** Frames that arise in one pass of the loop go together, as a runner's do while its sender is busy. */
    private void send(Frame frame) {
        if (unsent.isEmpty()) {
            fleet.loop.after(Duration.ZERO, () -> {
                connection.send(Frame.pack(unsent));
                unsent.clear();
            });
        }
        unsent.add(frame);
    }

    @Override
    public void connected() {
        fleet.counts.runnerConnected();
        shares.values().forEach(this::announce);
    }

    @Override
    public void take(Message message) throws IOException {
        for (Frame frame : Frame.unpack(message.getContent())) {
            Hosted share =
                    frame.kind() == Frame.Kind.MESSAGE ? readers.get(frame.address()) : shares.get(frame.share());
            if (share != null && frame.kind() == Frame.Kind.MESSAGE) {
                share.take(frame);
            } else if (share != null && frame.kind() == Frame.Kind.REPEAT) {
                share.report();
            }
        }
    }
}
