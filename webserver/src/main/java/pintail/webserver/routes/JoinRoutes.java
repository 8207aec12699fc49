package pintail.webserver.routes;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.access.JoinTokens;
import pintail.orchestrator.access.NodeCredentials;
import pintail.orchestrator.database.HeadAddress;
import pintail.orchestrator.nodes.NodeController;
import pintail.orchestrator.reports.ReportRouter;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.api.CredentialView;
import pintail.protocol.api.JoinOrder;
import pintail.protocol.api.JoinTicket;
import pintail.protocol.text.Refusal;
import pintail.webserver.http.BearerToken;
import pintail.webserver.http.Bodies;
import pintail.webserver.openapi.Takes;

/** Routes that let nodes join the cluster, and issue and revoke their credentials. */
@RestController
@RequestMapping("/api/v1")
public class JoinRoutes {
    /** Its token is a join token, which opens no other route. */
    public static final String JOIN = "/api/v1/join";

    private final JoinTokens tokens;
    private final NodeCredentials credentials;
    private final NodeController nodes;
    private final ReportRouter router;
    private final HeadAddress.Host head;

    JoinRoutes(
            JoinTokens tokens,
            NodeCredentials credentials,
            NodeController nodes,
            ReportRouter router,
            HeadAddress.Host head) {
        this.tokens = tokens;
        this.credentials = credentials;
        this.nodes = nodes;
        this.router = router;
        this.head = head;
    }

    @PostMapping("/join-tokens")
    @Operation(operationId = "createJoinToken", summary = "Makes a token for new nodes")
    @Takes(JoinOrder.class)
    JoinTicket issue(@AuthenticationPrincipal Caller caller, HttpServletRequest request) throws IOException {
        return tokens.issue(
                caller, Bodies.readStrict(request.getInputStream(), JoinOrder.class), head.at(request.getLocalPort()));
    }

    @PostMapping("/join")
    @Operation(operationId = "joinNode", summary = "Admits a node, whose bearer token is a join token")
    @Takes(JoinTicket.Application.class)
    BrokerAccess join(
            @RequestHeader(name = HttpHeaders.AUTHORIZATION, required = false) @Nullable String header,
            InputStream body)
            throws IOException {
        UUID token = BearerToken.in(header)
                .flatMap(tokens::recognize)
                .orElseThrow(() -> new Refusal(
                        Refusal.Code.UNAUTHENTICATED,
                        "the join token is missing, wrong or expired: `ducc node join-token` prints one"));
        return tokens.join(token, Bodies.read(body, JoinTicket.Application.class));
    }

    @PostMapping("/nodes/{name}/credential")
    @Operation(operationId = "issueNodeCredential", summary = "Gives an agent its broker credential")
    BrokerAccess credential(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
        NodeName node = new NodeName(name);
        BrokerAccess access = credentials.issue(caller, node);
        router.expectAgent(node);
        return access;
    }

    @DeleteMapping("/nodes/{name}/credential")
    @Operation(operationId = "revokeNodeCredential", summary = "Revokes a node's credential")
    CredentialView revoke(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
        CredentialView revoked = credentials.revoke(caller, new NodeName(name));
        nodes.abandon(revoked.node(), "the credential of node " + name + " was revoked by " + caller.user());
        return revoked;
    }

    @PutMapping("/nodes/{name}/trust")
    @Operation(operationId = "trustNode", summary = "Sets whether a node may vouch for administrators")
    @Takes(CredentialView.Change.class)
    CredentialView trust(@AuthenticationPrincipal Caller caller, @PathVariable String name, InputStream body)
            throws IOException {
        return credentials.trust(
                caller,
                new NodeName(name),
                Bodies.readStrict(body, CredentialView.Change.class).trusted());
    }
}
