package pintail.transport;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.activemq.util.ByteSequence;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Json;
import pintail.protocol.Secret;
import pintail.protocol.WorkId;
import pintail.protocol.units.Sizes;
import pintail.transport.Messenger.Received;

/**
 * The shares of a runner that use one broker. A message between two of them is handed over as an object, and any other
 * goes through the {@link RunnerConnection}.
 */
final class LocalShares implements RunnerConnection.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(LocalShares.class);

    /** What a message that is handed over counts for. Its sender holds its content anyway, until it has a receipt. */
    private static final long LOCAL_MESSAGE_BYTES = 4 * Sizes.KIB;

    private final String cluster;
    private final Routes<Link> routes = new Routes<>();
    private final Deliveries deliveries = new Deliveries(newBudget());
    private final RunnerConnection connection;
    private long newestEpoch;

    private record Reader<T>(Class<T> type, Consumer<Received<T>> listener) {
        void take(Identity sender, long epoch, Object message) {
            listener.accept(new Received<>(sender, epoch, type.cast(message)));
        }
    }

    private LocalShares(BrokerAccess access) {
        cluster = access.cluster().toString();
        connection = new RunnerConnection(access, newBudget());
    }

    static LocalShares start(BrokerAccess access) {
        LocalShares shares = new LocalShares(access);
        Threads.start("deliveries", shares.deliveries::run);
        Threads.start("broker-sender", () -> shares.connection.run(shares));
        return shares;
    }

    private static MemoryBudget newBudget() {
        return new MemoryBudget(Math.max(16 * Sizes.MIB, Runtime.getRuntime().maxMemory() / 8), 32 * Sizes.MIB);
    }

    synchronized ShareLink attach(Identity share, Secret token) {
        Link link = new Link(share, token);
        Link loser = routes.put(link, (newer, older) -> true);
        if (loser != null) {
            loser.close();
        }
        if (link.open) {
            connection.loginWith(token);
            link.announce();
        }
        return link;
    }

    @Override
    public synchronized void resumed() {
        connection.resume();
        for (Link link : routes.all()) {
            link.announce();
            link.repeat();
        }
    }

    @Override
    public synchronized void received(Frame frame) {
        switch (frame.kind()) {
            case MESSAGE -> deliver(frame);
            case REPEAT -> find(frame.share()).ifPresent(Link::repeat);
            case DETACH ->
                find(frame.share()).ifPresent(link -> {
                    LOG.warn("The broker refuses {}: {}", link.identity, frame.text());
                    link.close();
                });
            case ATTACH, LISTEN -> LOG.warn("Dropped a frame that only a runner sends: {}", frame.kind());
        }
    }

    private Optional<Link> find(Identity share) {
        return Optional.ofNullable(routes.find(cluster, share));
    }

    private void deliver(Frame frame) {
        if (frame.share().equals(Identity.HEAD)) {
            if (frame.epoch() < newestEpoch) {
                return;
            }
            newestEpoch = frame.epoch();
        }
        Link to = routes.readerOf(cluster, frame.address().job().orElseThrow(), frame.address());
        if (to != null) {
            ByteSequence json = frame.body();
            to.deliver(
                    frame.address(),
                    frame.weight(),
                    reader -> reader.take(
                            frame.share(),
                            frame.epoch(),
                            Json.MAPPER.readValue(json.data, json.offset, json.length, reader.type)));
        }
    }

    synchronized boolean closeIfUnused() {
        if (routes.isEmpty()) {
            close();
        }
        return routes.isEmpty();
    }

    synchronized void close() {
        routes.all().forEach(Link::close);
        connection.close();
        deliveries.close();
    }

    /** Its state is guarded by the lock of its {@link LocalShares}. */
    private final class Link implements ShareLink, Routes.Share {
        private final Identity identity;
        private final WorkId job;
        private final Secret token;
        private final Map<QueueAddress, Reader<?>> readers = new HashMap<>();
        private volatile boolean open = true;
        private @Nullable Runnable onReconnect;
        private boolean hasSent;
        private boolean repeatIsOwed;

        Link(Identity identity, Secret token) {
            this.identity = identity;
            this.token = token;
            job = identity.share().work();
        }

        @Override
        public String cluster() {
            return cluster;
        }

        @Override
        public Identity identity() {
            return identity;
        }

        void announce() {
            connection.add(job, Frame.attach(identity, token));
            if (readers.containsKey(QueueAddress.driver(job))) {
                connection.add(job, Frame.of(Frame.Kind.LISTEN, identity));
            }
        }

        @Override
        public void send(QueueAddress to, Object message) {
            if (!to.writableBy(identity)) {
                throw new IllegalArgumentException(identity + " may not write to " + to.queue());
            }
            synchronized (LocalShares.this) {
                if (!open) {
                    return;
                }
                hasSent = true;
                Link local = routes.readerOf(cluster, job, to);
                if (local != null) {
                    local.deliver(to, LOCAL_MESSAGE_BYTES, reader -> reader.take(identity, 0, message));
                    return;
                }
            }
            connection.offer(job, Frame.message(identity, to, message));
        }

        void deliver(QueueAddress at, long bytes, Consumer<Reader<?>> delivery) {
            Reader<?> reader = readers.get(at);
            if (reader != null) {
                deliveries.offer(job, bytes, () -> {
                    if (open) {
                        delivery.accept(reader);
                    }
                });
            }
        }

        @Override
        public <T> void listen(QueueAddress at, Class<T> type, Consumer<Received<T>> listener) {
            if (!at.readableBy(identity)) {
                throw new IllegalArgumentException(identity + " may not read " + at.queue());
            }
            synchronized (LocalShares.this) {
                readers.put(at, new Reader<>(type, listener));
                if (open && at.equals(QueueAddress.driver(job))) {
                    connection.add(job, Frame.of(Frame.Kind.LISTEN, identity));
                    routes.siblingsOf(this).stream()
                            .filter(process -> process.hasSent)
                            .forEach(Link::repeat);
                }
            }
        }

        @Override
        public void onReconnect(Runnable action) {
            synchronized (LocalShares.this) {
                onReconnect = action;
                if (repeatIsOwed) {
                    repeat();
                }
            }
        }

        void repeat() {
            Runnable action = onReconnect;
            repeatIsOwed = action == null;
            if (action != null) {
                deliveries.offer(job, LOCAL_MESSAGE_BYTES, () -> {
                    if (open) {
                        action.run();
                    }
                });
            }
        }

        @Override
        public boolean connected() {
            return open && connection.connected();
        }

        @Override
        public void close() {
            synchronized (LocalShares.this) {
                if (open) {
                    open = false;
                    routes.remove(this);
                    connection.add(job, Frame.of(Frame.Kind.DETACH, identity));
                }
            }
        }
    }
}
