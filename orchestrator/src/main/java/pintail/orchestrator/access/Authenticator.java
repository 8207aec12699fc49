package pintail.orchestrator.access;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Refusal;
import pintail.protocol.UserName;
import pintail.protocol.api.Admission;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.transport.Identity;
import pintail.transport.Pass;
import pintail.transport.TokenSigner;
import pintail.transport.local.Account;

/** Gives tokens to users whom the kernel vouches for, and knows them again. Root and the head's owner administer. */
public final class Authenticator {
    private final TokenSigner signer;
    private final NodeCredentials nodes;
    private final Accounts accounts;
    private final InstantSource clock;
    private final Duration lifetime;
    private final long leastOrdinaryUid;
    private final UserName owner;

    public Authenticator(
            TokenSigner signer, NodeCredentials nodes, InstantSource clock, Settings settings, UserName owner) {
        this.signer = signer;
        this.nodes = nodes;
        this.accounts = new Accounts(clock);
        this.clock = clock;
        this.lifetime = settings.duration(Setting.TOKEN_LIFETIME);
        this.leastOrdinaryUid = settings.count(Setting.LEAST_UID);
        this.owner = owner;
    }

    /** For a user of the head's own socket. */
    public Admission admit(UserName user, HeadAddress head) {
        return admit(user, head, null);
    }

    /** For a user of an agent's socket. The token is good only while the node's credential is. */
    public Admission admit(UserName user, NodeName node, HeadAddress head) {
        Pass.Voucher voucher = nodes.voucher(node)
                .orElseThrow(() -> Refusal.forbidden("node " + node + " is not a member of the cluster"));
        if (!nodes.isTrusted(node) && !isOrdinary(user)) {
            throw Refusal.forbidden("node " + node + " vouches only for ordinary users, which " + user
                    + " is not: use a token, or have an administrator run `ducc node trust " + node + "`");
        }
        return admit(user, head, voucher);
    }

    private Admission admit(UserName user, HeadAddress head, Pass.@Nullable Voucher voucher) {
        Instant expires = clock.instant().plus(lifetime).truncatedTo(ChronoUnit.SECONDS);
        return new Admission(
                head.url(),
                user,
                signer.issue(Pass.of(Identity.of(user)).until(expires).vouchedBy(voucher)),
                expires,
                head.trust());
    }

    /** The name service also takes a number for a uid, so the name must be the account's own. */
    private boolean isOrdinary(UserName user) {
        Account account = accounts.of(user);
        return account.name().equals(user) && account.uid() >= leastOrdinaryUid && !user.equals(owner);
    }

    public Optional<Caller> authenticate(String token) {
        return signer.verify(token)
                .filter(pass -> pass.identity().kind() == Identity.Kind.USER)
                .flatMap(this::callerOf);
    }

    private Optional<Caller> callerOf(Pass pass) {
        UserName user = pass.identity().user();
        Pass.Voucher voucher = pass.voucher();
        boolean trusted = voucher == null || nodes.isTrusted(voucher.node());
        if (voucher != null && !(nodes.stands(voucher) && (trusted || isOrdinary(user)))) {
            return Optional.empty();
        }
        return Optional.of(new Caller(user, trusted && (user.equals(owner) || user.equals(UserName.ROOT))));
    }
}
