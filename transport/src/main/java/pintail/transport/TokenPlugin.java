package pintail.transport;

import static java.util.Objects.requireNonNullElse;

import java.security.Principal;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.broker.region.Destination;
import org.apache.activemq.broker.region.Subscription;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.Message;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.security.SecurityContext;

/** Admits to a broker only holders of a signed token, each to its own queues, and stamps who sent each message. */
public final class TokenPlugin implements BrokerPlugin {
    private final TokenSigner signer;

    public TokenPlugin(TokenSigner signer) {
        this.signer = signer;
    }

    @Override
    public Broker installPlugin(Broker broker) {
        return new Guard(broker, signer);
    }

    private static final class Holder extends SecurityContext {
        private final Identity identity;

        Holder(Identity identity) {
            super(identity.toString());
            this.identity = identity;
        }

        @Override
        public Set<Principal> getPrincipals() {
            return Set.of();
        }
    }

    private static final class Guard extends BrokerFilter {
        private final TokenSigner signer;

        Guard(Broker next, TokenSigner signer) {
            super(next);
            this.signer = signer;
        }

        @Override
        public void addConnection(ConnectionContext context, ConnectionInfo info) throws Exception {
            Identity identity = signer.verify(requireNonNullElse(info.getPassword(), ""))
                    .filter(holder -> holder.kind() != Identity.Kind.USER)
                    .orElseThrow(() -> new SecurityException("the credential is not one of this cluster's"));
            context.setSecurityContext(new Holder(identity));
            super.addConnection(context, info);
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
            message.setUserID(context.getSecurityContext().getUserName());
            super.send(exchange, message);
        }

        @Override
        public Destination addDestination(ConnectionContext context, ActiveMQDestination destination, boolean temporary)
                throws Exception {
            check(context, destination, (address, holder) -> address.readableBy(holder) || address.writableBy(holder));
            return super.addDestination(context, destination, temporary);
        }

        @Override
        public void removeDestination(ConnectionContext context, ActiveMQDestination destination, long timeout)
                throws Exception {
            check(context, destination, (address, holder) -> holder.equals(Identity.HEAD));
            super.removeDestination(context, destination, timeout);
        }

        private static void check(
                ConnectionContext context, ActiveMQDestination destination, BiPredicate<Address, Identity> allowed) {
            SecurityContext caller = context.getSecurityContext();
            if (caller != null && caller.isBrokerContext()) {
                return;
            }
            if (!(caller instanceof Holder holder)
                    || !destination.isQueue()
                    || destination.isTemporary()
                    || !allowed.test(new Address(destination.getPhysicalName()), holder.identity)) {
                throw new SecurityException("this credential may not use " + destination);
            }
        }
    }
}
