package pintail.agent;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.node.LoginRequest;
import pintail.protocol.node.ToAgent;
import pintail.protocol.text.Refusal;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/** Asks the head for a token for each local user who opens the agent's socket. The agent itself can make none. */
final class LocalTokenBroker {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** One user's flood of connections must not use up the agent's descriptors, or the others' turn. */
    private static final int MAX_WAITING_PER_USER = 128;

    private final Map<UUID, CompletableFuture<LocalLogin>> waiting = new ConcurrentHashMap<>();
    private final Map<UserName, Integer> waitingByUser = new ConcurrentHashMap<>();
    private final Executor sending;
    private volatile @Nullable Messenger head;

    LocalTokenBroker(Executor sending) {
        this.sending = sending;
    }

    void connect(Messenger messenger) {
        head = messenger;
    }

    CompletableFuture<LocalLogin> login(UserName user) {
        Messenger messenger = head;
        if (messenger == null || !messenger.connected()) {
            throw Refusal.unavailable("the agent cannot reach the broker");
        }
        if (waitingByUser.getOrDefault(user, 0) >= MAX_WAITING_PER_USER) {
            throw Refusal.unavailable("too many commands of " + user + " are waiting for the head");
        }
        UUID request = UUID.randomUUID();
        CompletableFuture<LocalLogin> answer = new CompletableFuture<>();
        waiting.put(request, answer);
        waitingByUser.merge(user, 1, Integer::sum);
        sending.execute(() -> messenger.send(QueueAddress.LOGIN_REQUESTS, new LoginRequest(request, user)));
        return answer.orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).handle((login, failure) -> {
            waiting.remove(request);
            waitingByUser.computeIfPresent(user, (name, count) -> count == 1 ? null : count - 1);
            if (failure != null) {
                throw failure instanceof Refusal refusal
                        ? refusal
                        : Refusal.unavailable("no head has answered the agent");
            }
            return login;
        });
    }

    void onAnswer(ToAgent.LoginAnswer reply) {
        CompletableFuture<LocalLogin> answer = waiting.get(reply.request());
        if (answer != null && reply.denial() != null) {
            answer.completeExceptionally(reply.denial().toRefusal());
        } else if (answer != null) {
            answer.complete(reply.login());
        }
    }
}
