package pintail.transport.broker;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.UUID;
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
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.security.SecurityContext;
import org.jspecify.annotations.Nullable;
import pintail.transport.BrokerLink;
import pintail.transport.Frame;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;
import pintail.transport.TokenClaims;
import pintail.transport.TokenSigner;
import pintail.transport.socket.LoginListener;

/**
 * Admits only holders of a signed token, each to its own queues, and stamps who sent each message. What is from a
 * runner or for a job goes to the {@link RunnerRouter}.
 */
final class BrokerAuthFilter extends BrokerFilter {
    private final TokenSigner signer;
    private final BrokerSessions sessions;
    private final RunnerRouter runners;

    BrokerAuthFilter(Broker next, TokenSigner signer, BrokerSessions sessions) {
        super(next);
        this.signer = signer;
        this.sessions = sessions;
        runners = new RunnerRouter(signer, sessions, new ReportForwarder(next));
    }

    @Override
    public void addConnection(ConnectionContext context, ConnectionInfo info) throws Exception {
        LoginListener listener = info.getTransportContext() instanceof LoginListener own ? own : null;
        try {
            authenticate(context, info);
        } catch (SecurityException refusal) {
            if (listener != null) {
                listener.loginRefused(refusal);
            }
            throw refusal;
        }
        super.addConnection(context, info);
        if (listener != null) {
            listener.loginAccepted();
        }
    }

    private void authenticate(ConnectionContext context, ConnectionInfo info) throws IOException, InterruptedException {
        TokenClaims claims = signer.verify(requireNonNullElse(info.getPassword(), ""))
                .filter(given -> given.identity().kind().usesBroker())
                .orElseThrow(() -> new SecurityException(BrokerLink.FOREIGN));
        if (claims.identity().isShare()) {
            String name = requireNonNullElse(info.getUserName(), "");
            if (!name.startsWith(Frame.LOGIN_PREFIX)) {
                throw new SecurityException("only a runner may use a share's credential");
            }
            // The token may be revoked, since the connection has no right but to prove shares.
            sessions.awaitRevocations();
            UUID cluster = UUID.fromString(name.substring(Frame.LOGIN_PREFIX.length()));
            context.setSecurityContext(runners.open(context.getConnection(), cluster));
        } else {
            context.setSecurityContext(sessions.admit(context.getConnection(), claims));
        }
    }

    @Override
    public void removeConnection(ConnectionContext context, ConnectionInfo info, @Nullable Throwable error)
            throws Exception {
        sessions.leave(context.getConnection());
        runners.leave(context.getConnection());
        super.removeConnection(context, info, error);
    }

    @Override
    public Subscription addConsumer(ConnectionContext context, ConsumerInfo info) throws Exception {
        check(context, info.getDestination(), QueueAddress::readableBy);
        return super.addConsumer(context, info);
    }

    @Override
    public void addProducer(ConnectionContext context, ProducerInfo info) throws Exception {
        if (info.getDestination() != null) {
            check(context, info.getDestination(), QueueAddress::writableBy);
        }
        super.addProducer(context, info);
    }

    @Override
    public void send(ProducerBrokerExchange exchange, Message message) throws Exception {
        ConnectionContext context = exchange.getConnectionContext();
        if (!(message instanceof ActiveMQBytesMessage bytes) || bytes.isCompressed()) {
            throw new SecurityException("a message must be JSON in bytes, and not compressed");
        }
        if (context.getSecurityContext() instanceof RunnerInbox && message.getDestination() == null) {
            runners.fromRunner(context.getConnection(), Frame.unpack(message.getContent()));
            return;
        }
        check(context, message.getDestination(), QueueAddress::writableBy);
        message.setUserID(context.getSecurityContext().getUserName());
        QueueAddress address = new QueueAddress(message.getDestination().getPhysicalName());
        if (address.equals(QueueAddress.BROKER)) {
            new HeadCommandHandler(next, sessions, runners).carryOut(context, bytes);
        } else if (address.job().isPresent()) {
            // Of those who get this far, only the head may write to a job.
            runners.fromHead(address, bytes);
        } else {
            super.send(exchange, message);
        }
    }

    /** ActiveMQ would count a runner's frames towards a queue, and they have been in none. */
    @Override
    public void preProcessDispatch(MessageDispatch dispatch) {
        if (dispatch.getConsumerId() != null) {
            super.preProcessDispatch(dispatch);
        }
    }

    List<QueueAdmin.QueueStatus> queues() {
        return new HeadCommandHandler(next, sessions, runners).queues();
    }

    @Override
    public Destination addDestination(ConnectionContext context, ActiveMQDestination destination, boolean temporary)
            throws Exception {
        check(context, destination, BrokerAuthFilter::usableBy);
        return super.addDestination(context, destination, temporary);
    }

    @Override
    public void addDestinationInfo(ConnectionContext context, DestinationInfo info) throws Exception {
        check(context, info.getDestination(), BrokerAuthFilter::usableBy);
        super.addDestinationInfo(context, info);
    }

    @Override
    public void removeDestination(ConnectionContext context, ActiveMQDestination destination, long timeout)
            throws Exception {
        check(context, destination, (address, identity) -> identity.equals(Identity.HEAD));
        super.removeDestination(context, destination, timeout);
    }

    @Override
    public void removeDestinationInfo(ConnectionContext context, DestinationInfo info) throws Exception {
        check(context, info.getDestination(), (address, identity) -> identity.equals(Identity.HEAD));
        super.removeDestinationInfo(context, info);
    }

    private static boolean usableBy(QueueAddress address, Identity identity) {
        return address.readableBy(identity) || address.writableBy(identity);
    }

    private void check(
            ConnectionContext context, ActiveMQDestination destination, BiPredicate<QueueAddress, Identity> allowed) {
        SecurityContext caller = context.getSecurityContext();
        if (caller != null && caller.isBrokerContext()) {
            return;
        }
        if (!(caller instanceof BrokerSessions.Session session)
                || sessions.isRevoked(session)
                || !destination.isQueue()
                || destination.isTemporary()
                || !allowed.test(new QueueAddress(destination.getPhysicalName()), session.claims.identity())) {
            throw new SecurityException("this credential may not use " + destination);
        }
    }
}
