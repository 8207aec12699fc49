package pintail.transport.broker;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.state.ProducerState;
import org.apache.activemq.util.ByteSequence;
import pintail.protocol.Json;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;

/** Carries out a {@link ToBroker} inside the broker, so that the head needs no other way in, such as JMX. */
record HeadCommandHandler(Broker broker, BrokerSessions sessions, RunnerRouter runners) {
    void carryOut(ConnectionContext context, ActiveMQBytesMessage message) throws Exception {
        ByteSequence body = message.getContent();
        ToBroker order = Json.MAPPER.readValue(body.getData(), body.getOffset(), body.getLength(), ToBroker.class);
        if (order instanceof ToBroker.Revocations revocations) {
            if (sessions.take(revocations)) {
                runners.detachRevoked();
            }
        } else {
            reply(context, message);
        }
    }

    /** The request's own envelope goes back, since it has the cluster and the epoch that the head looks for. */
    private void reply(ConnectionContext context, ActiveMQBytesMessage request) throws Exception {
        ActiveMQBytesMessage reply = (ActiveMQBytesMessage) request.copy();
        reply.setDestination(new ActiveMQQueue(QueueAddress.BROKER_REPLIES.queue()));
        reply.setContent(new ByteSequence(Json.MAPPER.writeValueAsBytes(queues())));
        ProducerBrokerExchange exchange = new ProducerBrokerExchange();
        exchange.setConnectionContext(context);
        exchange.setMutable(true);
        exchange.setProducerState(new ProducerState(new ProducerInfo()));
        broker.send(exchange, reply);
    }

    List<QueueAdmin.QueueStatus> queues() {
        Stream<QueueAdmin.QueueStatus> queues = broker.getDestinationMap().values().stream()
                .map(queue -> new QueueAdmin.QueueStatus(
                        queue.getName(),
                        queue.getDestinationStatistics().getMessages().getCount(),
                        queue.getConsumers().size()));
        return Stream.concat(queues, runners.inboxes().stream())
                .sorted(Comparator.comparing(QueueAdmin.QueueStatus::name))
                .toList();
    }
}
