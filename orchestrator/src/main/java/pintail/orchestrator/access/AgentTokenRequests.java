package pintail.orchestrator.access;

import java.util.UUID;
import pintail.orchestrator.database.HeadAddress;
import pintail.protocol.NodeName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.node.LoginRequest;
import pintail.protocol.node.ToAgent;
import pintail.protocol.text.Refusal;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/**
 * Answers agents that ask for a token for a local user. The answer names this head, so commands find the active one.
 */
public final class AgentTokenRequests {
    private AgentTokenRequests() {}

    public static void serve(Messenger messenger, Authenticator authenticator, HeadAddress head) {
        messenger.listen(QueueAddress.LOGIN_REQUESTS, LoginRequest.class, asked -> {
            NodeName node = asked.sender().node();
            UUID request = asked.message().request();
            try {
                messenger.send(
                        QueueAddress.agent(node),
                        new ToAgent.LoginAnswer(
                                request, authenticator.admit(asked.message().user(), node, head), null));
            } catch (Refusal refusal) {
                messenger.send(
                        QueueAddress.agent(node),
                        new ToAgent.LoginAnswer(request, null, LocalLogin.Denial.of(refusal)));
            }
        });
    }
}
