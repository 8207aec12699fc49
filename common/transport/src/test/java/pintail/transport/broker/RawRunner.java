package pintail.transport.broker;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.transport.DefaultTransportListener;
import pintail.protocol.BrokerAccess;
import pintail.transport.Frame;
import pintail.transport.Identity;
import pintail.transport.TokenSigner;

/** A runner's connection that checks nothing itself, and waits until the broker has taken each frame. */
final class RawRunner implements AutoCloseable {
    final ActiveMQConnection connection;

    RawRunner(BrokerAccess access, Consumer<Frame> reader) throws JMSException {
        connection =
                (ActiveMQConnection) new ActiveMQConnectionFactory(access.url() + "?jms.watchTopicAdvisories=false")
                        .createConnection(
                                Frame.LOGIN_PREFIX + access.cluster(),
                                access.credential().value());
        connection.start();
        connection.getTransport().setTransportListener(new DefaultTransportListener() {
            @Override
            public void onCommand(Object command) {
                try {
                    if (command instanceof MessageDispatch dispatch) {
                        Frame.unpack(dispatch.getMessage().getContent()).forEach(reader);
                    }
                } catch (IOException malformed) {
                    throw new UncheckedIOException(malformed);
                }
            }
        });
    }

    void attach(Identity share, TokenSigner signer) throws JMSException {
        send(Frame.attach(share, signer.issue(share)));
    }

    void send(Frame frame) throws JMSException {
        ProducerId producer =
                new ProducerId(new SessionId(connection.getConnectionInfo().getConnectionId(), -1), 1);
        ActiveMQBytesMessage message = Frame.pack(List.of(frame));
        message.setProducerId(producer);
        message.setMessageId(new MessageId(producer, 1));
        connection.syncSendPacket(message);
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }
}
