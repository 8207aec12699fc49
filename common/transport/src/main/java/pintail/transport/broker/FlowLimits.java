package pintail.transport.broker;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.broker.region.Destination;
import org.apache.activemq.broker.region.Subscription;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.Message;
import org.apache.activemq.usage.MemoryUsage;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;

/**
 * Limits each job's use of the broker's memory and its rate of reports, and keeps the head from ever blocking on a
 * reader. What is over a limit is dropped, since senders repeat what matters.
 */
final class FlowLimits extends BrokerFilter {
    private static final int REPORTS_PERCENT = 60;

    /** Replies are large, and a lost one keeps somebody waiting. */
    private static final int REPLIES_PERCENT = 400;

    private final Map<WorkId, JobQueues> jobs = new ConcurrentHashMap<>();
    private final ReportRates reports = new ReportRates();

    /** One job's queues, with a bound on their bytes that spares most messages a look at each queue. */
    private static final class JobQueues {
        private final Map<String, Destination> byName = new ConcurrentHashMap<>();
        private long atMost;

        synchronized boolean admit(long bytes, long limit) {
            if (atMost + bytes > limit) {
                atMost = byName.values().stream()
                        .mapToLong(queue -> queue.getMemoryUsage().getUsage())
                        .sum();
            }
            boolean fits = atMost + bytes <= limit;
            atMost += fits ? bytes : 0;
            return fits;
        }
    }

    FlowLimits(Broker next) {
        super(next);
    }

    @Override
    public void addConnection(ConnectionContext context, ConnectionInfo info) throws Exception {
        super.addConnection(context, info);
        context.setProducerFlowControl(false);
    }

    /** A sender's thread would otherwise write to the socket of a reader that asks for it, and run its selector. */
    @Override
    public Subscription addConsumer(ConnectionContext context, ConsumerInfo info) throws Exception {
        if (!Identity.HEAD.equals(identityOf(context))) {
            info.setDispatchAsync(true);
            info.setSelector(null);
        }
        return super.addConsumer(context, info);
    }

    @Override
    public void send(ProducerBrokerExchange exchange, Message message) throws Exception {
        Identity sender = identityOf(exchange.getConnectionContext());
        if (sender == null || admits(sender, message)) {
            super.send(exchange, message);
        }
    }

    private boolean admits(Identity sender, Message message) {
        ActiveMQDestination queue = message.getDestination();
        QueueAddress address = new QueueAddress(queue.getPhysicalName());
        if (sender.equals(Identity.HEAD)) {
            return !isFilled(next, queue, 100);
        }
        if (sender.kind() == Identity.Kind.NODE) {
            return !isFilled(next, queue, address.equals(QueueAddress.NODE_REPORTS) ? REPORTS_PERCENT : REPLIES_PERCENT);
        }
        MemoryUsage all = getBrokerService().getSystemUsage().getMemoryUsage();
        WorkId job = sender.share().work();
        if (address.isToHead()) {
            return message.getSize() <= all.getLimit() / 64 && reports.admit(job, message.getSize());
        }
        // No more than is still free for jobs, so that the last of several greedy ones leaves some free too.
        long limit = Math.min(all.getLimit() / 4, all.getLimit() / 5 * 4 - all.getUsage());
        JobQueues queues = jobs.get(job);
        return !wouldCreateForOther(sender, address) && (queues == null || queues.admit(message.getSize(), limit));
    }

    static boolean isFilled(Broker broker, ActiveMQDestination queue, int percent) {
        return broker.getDestinations(queue).stream()
                .anyMatch(found -> found.getMemoryUsage().getPercentUsage() >= percent);
    }

    /** A job process makes its own queue, so a driver needs none of the endless others that it may write. */
    private boolean wouldCreateForOther(Identity identity, QueueAddress address) {
        if (identity.kind() != Identity.Kind.DRIVER || address.isToHead() || address.readableBy(identity)) {
            return false;
        }
        JobQueues queues = jobs.get(identity.share().work());
        return queues == null || !queues.byName.containsKey(address.queue());
    }

    @Override
    public Destination addDestination(ConnectionContext context, ActiveMQDestination destination, boolean temporary)
            throws Exception {
        QueueAddress address = new QueueAddress(destination.getPhysicalName());
        Identity identity = identityOf(context);
        if (identity != null && wouldCreateForOther(identity, address)) {
            throw new SecurityException("only its reader may make " + destination);
        }
        Destination queue = super.addDestination(context, destination, temporary);
        address.job()
                .ifPresent(job -> jobs.compute(job, (same, known) -> {
                    JobQueues queues = known == null ? new JobQueues() : known;
                    queues.byName.put(address.queue(), queue);
                    return queues;
                }));
        return queue;
    }

    @Override
    public void removeDestination(ConnectionContext context, ActiveMQDestination destination, long timeout)
            throws Exception {
        QueueAddress address = new QueueAddress(destination.getPhysicalName());
        super.removeDestination(context, destination, timeout);
        address.job()
                .ifPresent(job -> jobs.computeIfPresent(job, (same, queues) -> {
                    if (getDestinations(destination).isEmpty()) {
                        queues.byName.remove(address.queue());
                    }
                    return queues.byName.isEmpty() ? null : queues;
                }));
    }

    /** Null for the broker itself. */
    private static @Nullable Identity identityOf(ConnectionContext context) {
        return context.getSecurityContext() instanceof BrokerSessions.Session session
                ? session.claims.identity()
                : null;
    }
}
