package pintail.client;

import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.api.JoinTicket;
import pintail.protocol.state.Hosts;

/** The route by which a machine exchanges a join token for a node's credential. */
public final class JoinApi {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

    private JoinApi() {}

    /**
     * Spends the token, which goes only to a server that has shown the ticket's certificate. It is never sent twice.
     */
    public static BrokerAccess join(JoinTicket ticket, NodeName node) {
        if (!ticket.url().startsWith("https:")
                && !Hosts.isLoopback(URI.create(ticket.url()).getHost())) {
            throw Failure.failed("the ticket names " + ticket.url() + ", which would send its token in the clear");
        }
        try {
            Response response = Http.exchange(
                    new Credentials(ticket.url(), ticket.token(), ticket.trust()),
                    null,
                    Request.post("/join", new JoinTicket.Application(node)),
                    ANSWER_TIMEOUT,
                    null);
            if (response.status() >= 300) {
                throw response.refusal();
            }
            return response.as(BrokerAccess.class);
        } catch (Http.Broken responseLost) {
            throw new Failure(
                    Failure.Kind.UNREACHABLE,
                    "the head at " + ticket.url() + " gave no answer (" + responseLost.getMessage()
                            + "): try again, and if the token is spent, get one from `ducc node join-token --name "
                            + node + "`");
        } catch (IOException noAnswer) {
            String cause = noAnswer instanceof UnknownHostException
                    ? "its name is not known here"
                    : Failure.of(noAnswer).getMessage();
            throw new Failure(
                    Failure.Kind.UNREACHABLE,
                    "no head answers at " + ticket.url() + " (" + cause
                            + "): check that it runs, and that this machine can reach that address and port");
        }
    }
}
