package pintail.orchestrator.access;

import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.database.HeadAddress;
import pintail.protocol.NodeName;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.transport.Identity;
import pintail.transport.TokenClaims;
import pintail.transport.TokenSigner;
import pintail.transport.local.UnixAccount;

/** Issues tokens to users whom a local socket has identified, and turns a token or a session into a {@link Caller}. */
public final class Authenticator {
    private final TokenSigner signer;
    private final NodeCredentials nodes;
    private final Accounts accounts;
    private final InstantSource clock;
    private final LocalTokenIssuer issuer;
    private final long minOrdinaryUid;
    private final Administrators administrators;
    private final NamedTokens tokens;
    private final Sessions sessions;
    private final AuditLog audit;
    private volatile Predicate<UserName> exposed = user -> false;

    Authenticator(
            TokenSigner signer,
            NodeCredentials nodes,
            Administrators administrators,
            NamedTokens tokens,
            Sessions sessions,
            AuditLog audit,
            Settings settings,
            InstantSource clock) {
        this.signer = signer;
        this.nodes = nodes;
        this.accounts = new Accounts(clock);
        this.clock = clock;
        this.issuer = new LocalTokenIssuer(signer, settings, clock);
        this.minOrdinaryUid = settings.count(Setting.MIN_UID);
        this.administrators = administrators;
        this.tokens = tokens;
        this.sessions = sessions;
        this.audit = audit;
    }

    /**
     * Has sockets give no token to the accounts in which strangers can run code. A socket cannot tell that code from
     * the account's other programs, which it could take over anyway.
     */
    public void withholdFrom(Predicate<UserName> accounts) {
        exposed = accounts;
    }

    /** Such an account can read the signing key, so nothing can be withheld from it. */
    public boolean controlsCluster(UserName user) {
        return user.equals(UserName.ROOT) || user.equals(administrators.owner());
    }

    public boolean administers(UserName user) {
        return administrators.include(user);
    }

    private boolean isWithheld(UserName user) {
        return exposed.test(user) && !controlsCluster(user);
    }

    private LocalLogin admit(UserName user, HeadAddress head, TokenClaims.@Nullable Voucher voucher) {
        if (isWithheld(user)) {
            throw Refusal.forbidden(
                    user + " gets no token while YARN runs as that user, since whoever reaches YARN could use it");
        }
        return issuer.admit(user, head, voucher);
    }

    /** For a user of the head's own socket. */
    public LocalLogin admit(UserName user, HeadAddress head) {
        return admit(user, head, null);
    }

    /** For a user of an agent's socket. The token is good only while the node's credential is. */
    public LocalLogin admit(UserName user, NodeName node, HeadAddress head) {
        TokenClaims.Voucher voucher = nodes.voucher(node)
                .orElseThrow(() -> Refusal.forbidden("node " + node + " is not a member of the cluster"));
        if (!nodes.isTrusted(node) && !isOrdinary(user)) {
            throw Refusal.forbidden("node " + node + " vouches only for ordinary users, which " + user
                    + " is not: use a token, or have an administrator run `ducc node trust " + node + "`");
        }
        return admit(user, head, voucher);
    }

    /** The name service also takes a number for a uid, so the name must be the account's own. */
    private boolean isOrdinary(UserName user) {
        UnixAccount account = accounts.of(user);
        return account.name().equals(user) && account.uid() >= minOrdinaryUid && !user.equals(administrators.owner());
    }

    public Optional<Caller> authenticate(String token, AuditedRequest request) {
        return signer.verify(token)
                .filter(claims -> claims.identity().kind() == Identity.Kind.USER)
                .flatMap(claims -> callerOf(claims, request));
    }

    public Optional<Caller> authenticate(Sessions.Session session, AuditedRequest request) {
        return callerOf(session.claims(), request)
                .map(holder -> new Caller(
                        holder.user(),
                        holder.administrator(),
                        new Caller.Origin(holder.user(), session.claims(), session.label(), request),
                        audit));
    }

    private Optional<Caller> callerOf(TokenClaims claims, AuditedRequest request) {
        UserName user = claims.identity().user();
        TokenClaims.Voucher voucher = claims.voucher();
        boolean trusted = voucher == null || nodes.isTrusted(voucher.node());
        if (voucher != null && !(nodes.stands(voucher) && (trusted || isOrdinary(user)))) {
            return Optional.empty();
        }
        // A standby's socket has no store to ask, so its tokens are refused here.
        if (claims.record() == null && isWithheld(user)) {
            return Optional.empty();
        }
        boolean administrator = trusted && administrators.include(user);
        UUID record = claims.record();
        return record == null
                ? Optional.of(new Caller(user, administrator, new Caller.Origin(user, claims, null, request), audit))
                : tokens.valid(record)
                        .map(row -> new Caller(
                                user,
                                administrator && row.administrative(),
                                new Caller.Origin(user, claims, row.name(), request),
                                audit));
    }

    /** The request as that user's, with an ordinary user's rights even if they too administer. */
    public Caller actFor(Caller caller, UserName user) {
        String action = "act for " + Texts.oneLine(user.value());
        if (!caller.administrator()) {
            throw caller.refuse(action, "only an administrator may " + action);
        }
        if (!isOrdinary(user)) {
            throw caller.refuse(
                    action,
                    "no one may " + action + ", who is not an ordinary user: root, the head's owner and accounts below "
                            + Setting.MIN_UID.key() + " (" + minOrdinaryUid + ") are out of reach");
        }
        Caller acting = new Caller(user, false, caller.origin(), audit);
        acting.note(action + ": " + caller.origin().request().line());
        return acting;
    }

    /** The caller of a long request as they stand now; empty once that request would no longer be let in. */
    public Optional<Caller> recheck(Caller caller) {
        Caller.Origin origin = caller.origin();
        return Optional.of(origin.claims())
                .filter(claims -> clock.instant().getEpochSecond() < claims.expires() && !sessions.hasLeft(caller))
                .flatMap(claims -> callerOf(claims, origin.request()))
                .filter(holder -> !caller.acting() || holder.administrator())
                .map(holder -> caller.acting() ? caller : holder);
    }
}
