package pintail.transport.broker;

import static java.util.Objects.requireNonNullElse;

import java.util.function.BiPredicate;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.broker.region.Destination;
import org.apache.activemq.broker.region.Subscription;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.DestinationInfo;
import org.apache.activemq.command.Message;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.security.SecurityContext;
import org.jspecify.annotations.Nullable;
import pintail.transport.Address;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.Pass;
import pintail.transport.TokenSigner;

/** Admits only holders of a signed token, each to its own queues, and stamps who sent each message. */
final class Guard extends BrokerFilter {
    private final TokenSigner signer;
    private final Holders holders;

    Guard(Broker next, TokenSigner signer, Holders holders) {
        super(next);
        this.signer = signer;
        this.holders = holders;
    }

    @Override
    public void addConnection(ConnectionContext context, ConnectionInfo info) throws Exception {
        Pass pass = signer.verify(requireNonNullElse(info.getPassword(), ""))
                .filter(given -> given.identity().kind().usesBroker())
                .orElseThrow(() -> new SecurityException(BrokerLink.FOREIGN));
        context.setSecurityContext(holders.admit(context.getConnection(), pass));
        super.addConnection(context, info);
    }

    @Override
    public void removeConnection(ConnectionContext context, ConnectionInfo info, @Nullable Throwable error)
            throws Exception {
        holders.leave(context.getConnection());
        super.removeConnection(context, info, error);
    }

    @Override
    public Subscription addConsumer(ConnectionContext context, ConsumerInfo info) throws Exception {
        check(context, info.getDestination(), Address::readableBy);
        return super.addConsumer(context, info);
    }

    @Override
    public void addProducer(ConnectionContext context, ProducerInfo info) throws Exception {
        if (info.getDestination() != null) {
            check(context, info.getDestination(), Address::writableBy);
        }
        super.addProducer(context, info);
    }

    @Override
    public void send(ProducerBrokerExchange exchange, Message message) throws Exception {
        ConnectionContext context = exchange.getConnectionContext();
        check(context, message.getDestination(), Address::writableBy);
        if (!(message instanceof ActiveMQBytesMessage bytes) || bytes.isCompressed()) {
            throw new SecurityException("a message must be JSON in bytes, and not compressed");
        }
        message.setUserID(context.getSecurityContext().getUserName());
        if (message.getDestination().getPhysicalName().equals(Address.BROKER.queue())) {
            new HeadOrders(next, holders).carryOut(context, bytes);
        } else {
            super.send(exchange, message);
        }
    }

    @Override
    public Destination addDestination(ConnectionContext context, ActiveMQDestination destination, boolean temporary)
            throws Exception {
        check(context, destination, Guard::usableBy);
        return super.addDestination(context, destination, temporary);
    }

    @Override
    public void addDestinationInfo(ConnectionContext context, DestinationInfo info) throws Exception {
        check(context, info.getDestination(), Guard::usableBy);
        super.addDestinationInfo(context, info);
    }

    @Override
    public void removeDestination(ConnectionContext context, ActiveMQDestination destination, long timeout)
            throws Exception {
        check(context, destination, (address, holder) -> holder.equals(Identity.HEAD));
        super.removeDestination(context, destination, timeout);
    }

    @Override
    public void removeDestinationInfo(ConnectionContext context, DestinationInfo info) throws Exception {
        check(context, info.getDestination(), (address, holder) -> holder.equals(Identity.HEAD));
        super.removeDestinationInfo(context, info);
    }

    private static boolean usableBy(Address address, Identity holder) {
        return address.readableBy(holder) || address.writableBy(holder);
    }

    private void check(
            ConnectionContext context, ActiveMQDestination destination, BiPredicate<Address, Identity> allowed) {
        SecurityContext caller = context.getSecurityContext();
        if (caller != null && caller.isBrokerContext()) {
            return;
        }
        if (!(caller instanceof Holders.Holder holder)
                || holders.isRevoked(holder)
                || !destination.isQueue()
                || destination.isTemporary()
                || !allowed.test(new Address(destination.getPhysicalName()), holder.pass.identity())) {
            throw new SecurityException("this credential may not use " + destination);
        }
    }
}
