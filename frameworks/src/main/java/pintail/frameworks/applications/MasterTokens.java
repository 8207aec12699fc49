package pintail.frameworks.applications;

import java.util.Optional;
import pintail.protocol.Secret;
import pintail.protocol.applications.ApplicationId;
import pintail.transport.Identity;
import pintail.transport.TokenClaims;
import pintail.transport.TokenSigner;

/**
 * Issues and verifies masters' tokens. One names its application and attempt, and opens nothing but their master
 * routes.
 */
record MasterTokens(TokenSigner signer) {
    record Holder(ApplicationId application, long attempt) {}

    Secret issue(ApplicationId application, int attempt) {
        return signer.issue(TokenClaims.of(new Identity(Identity.Kind.MASTER, application.value()))
                .inGeneration(attempt));
    }

    Optional<Holder> verify(String token) {
        return signer.verify(token)
                .filter(claims -> claims.identity().kind() == Identity.Kind.MASTER)
                .map(claims -> new Holder(new ApplicationId(claims.identity().name()), claims.generation()));
    }
}
