package pintail.orchestrator.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import pintail.orchestrator.database.Database;
import pintail.protocol.Json;
import pintail.protocol.Secret;
import pintail.protocol.UserName;
import pintail.protocol.api.SignIn;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.transport.Digests;
import pintail.transport.TokenClaims;

/**
 * Issues one-time sign-in codes, and keeps the browser sessions that they open. Sessions outlive the head, and codes do
 * not.
 */
public final class Sessions {
    /** Of codes and of sessions; a further one ends the oldest. */
    static final int MAX_PER_USER = 20;

    static final Duration CODE_LIFETIME = Duration.ofMinutes(5);

    /** No named token has a colon in its name. */
    private static final String LABEL = "browser:";

    private static final int SECRET_BYTES = 24;

    private final SecureRandom random = new SecureRandom();
    private final Map<String, Pending> codes = new LinkedHashMap<>();
    private final Map<String, Session> sessions = new ConcurrentHashMap<>();
    private final Database database;
    private final Duration lifetime;
    private final InstantSource clock;

    /** Its claims are those of whoever asked for the code, so it ends with their named token or their node's trust. */
    public record Session(
            String id,
            String keyDigest,
            @JsonProperty("pass") TokenClaims claims,
            Instant opened) {
        public boolean hasKey(String key) {
            return MessageDigest.isEqual(digest(key).getBytes(UTF_8), keyDigest.getBytes(UTF_8));
        }

        /** What the audit log has in place of a token's name. */
        String label() {
            return LABEL + id.substring(0, 8);
        }

        UserName user() {
            return claims.identity().user();
        }
    }

    public record Code(Secret secret, Instant expires) {}

    public record Opened(Secret cookie, SignIn.Opened answer) {}

    private record Pending(TokenClaims claims, Instant expires) {}

    public Sessions(Database database, Settings settings, InstantSource clock) {
        this.database = database;
        this.lifetime = settings.duration(Setting.SESSION_LIFETIME);
        this.clock = clock;
        database.bodiesIn("browser_session", Session.class).forEach(session -> sessions.put(session.id, session));
    }

    public synchronized Code newCode(Caller caller) {
        if (caller.acting() || isFromBrowser(caller)) {
            throw caller.refuse("make a sign-in link", "only `ducc web`, run by its own user, makes a sign-in link");
        }
        Instant now = clock.instant();
        codes.values().removeIf(pending -> !now.isBefore(pending.expires));
        List<String> own = codes.entrySet().stream()
                .filter(code -> code.getValue().claims.identity().user().equals(caller.user()))
                .map(Map.Entry::getKey)
                .toList();
        if (own.size() >= MAX_PER_USER) {
            codes.remove(own.get(0));
        }
        Code code = new Code(secret(), now.plus(CODE_LIFETIME).truncatedTo(ChronoUnit.SECONDS));
        codes.put(digest(code.secret.value()), new Pending(caller.origin().claims(), code.expires));
        return code;
    }

    /**
     * {@code present} is the browser's cookie. Another user's link must not take the place of one's own session
     * unnoticed.
     */
    public synchronized Opened open(String code, Optional<String> present) {
        Instant now = clock.instant();
        Pending pending = codes.get(digest(code));
        if (pending == null || !now.isBefore(pending.expires)) {
            throw new Refusal(
                    Refusal.Code.UNAUTHENTICATED, "this link has been used or has expired: `ducc web` prints another");
        }
        Optional<Session> replaced = present.flatMap(this::find);
        if (replaced.isPresent()
                && !replaced.get().user().equals(pending.claims.identity().user())) {
            throw Refusal.conflict(
                    "this link is for " + pending.claims.identity().user() + ", and this browser is signed in as "
                            + replaced.get().user() + ": sign out first");
        }
        end(replaced.stream());
        Secret cookie = secret();
        Secret key = secret();
        Instant expires = now.plus(lifetime).truncatedTo(ChronoUnit.SECONDS);
        Session session = new Session(digest(cookie.value()), digest(key.value()), pending.claims.until(expires), now);
        Stream<Session> surplus = sessionsOf(session.user())
                .sorted(Comparator.comparing(Session::opened).reversed())
                .skip(MAX_PER_USER - 1);
        end(Stream.concat(surplus, sessions.values().stream().filter(old -> !isCurrent(old))));
        database.commit(() -> database.sql()
                .sql("insert into browser_session (id, body) values (?, ?)")
                .params(session.id, Json.write(session))
                .update());
        sessions.put(session.id, session);
        codes.remove(digest(code));
        return new Opened(cookie, new SignIn.Opened(session.user(), key, expires));
    }

    public Optional<Session> find(String cookie) {
        return Optional.ofNullable(sessions.get(digest(cookie))).filter(this::isCurrent);
    }

    /**
     * Ends the session that the request came through or, with {@code all}, each of the user's and their unused codes.
     */
    public synchronized SignIn.Closed close(Caller caller, boolean all) {
        if (all) {
            codes.values().removeIf(pending -> pending.claims.identity().user().equals(caller.user()));
        }
        return new SignIn.Closed(end(sessionsOf(caller.user()).filter(session -> all || isOf(session, caller))));
    }

    /** Whether the caller came through a session that has ended since. */
    boolean hasLeft(Caller caller) {
        return isFromBrowser(caller) && sessionsOf(caller.origin().actor()).noneMatch(session -> isOf(session, caller));
    }

    public static boolean isFromBrowser(Caller caller) {
        return requireNonNullElse(caller.origin().token(), "").startsWith(LABEL);
    }

    private static boolean isOf(Session session, Caller caller) {
        return session.label().equals(caller.origin().token());
    }

    private Stream<Session> sessionsOf(UserName user) {
        return sessions.values().stream().filter(session -> session.user().equals(user) && isCurrent(session));
    }

    private boolean isCurrent(Session session) {
        return clock.instant().getEpochSecond() < session.claims.expires();
    }

    private int end(Stream<Session> over) {
        List<String> ids = over.map(Session::id).toList();
        if (!ids.isEmpty()) {
            database.commit(() -> database.sql()
                    .sql("delete from browser_session where id in (:ids)")
                    .param("ids", ids)
                    .update());
            ids.forEach(sessions::remove);
        }
        return ids.size();
    }

    private Secret secret() {
        byte[] bytes = new byte[SECRET_BYTES];
        random.nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    private static String digest(String secret) {
        return Digests.sha256(secret.getBytes(UTF_8));
    }
}
