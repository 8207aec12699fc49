package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.Desk;
import pintail.protocol.Refusal;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.Master;

/** The head's side of the exchange with one application's registered master. */
final class Dialogue {
    private final Records records;
    private final Desk desk;
    private final ApplicationId id;
    private final Containers containers;
    private @Nullable Poll poll;

    /** A heartbeat that has been acted on, and waits for news. Nothing of it is durable, since it can be repeated. */
    private record Poll(CompletableFuture<Master.Allocation> answer, Instant until) {}

    Dialogue(Records records, ApplicationId id, Containers containers) {
        this.records = records;
        this.desk = records.desk;
        this.id = id;
        this.containers = containers;
    }

    Conversation conversation() {
        return records.conversations.find(id.value()).orElse(Conversation.opening(""));
    }

    private void save(Conversation conversation) {
        records.conversations.put(id.value(), conversation);
    }

    /** Saves response 0 as the last answer. */
    void open() {
        Conversation before = conversation();
        Master.Allocation first = before.answer() != null ? before.answer() : containers.handOver();
        if (first.responseId() > 0) {
            throw Refusal.conflict("this master has registered and allocated already");
        }
        save(new Conversation(first, before.wants(), before.blacklist(), before.memo()));
    }

    /** Its asks lapse, and the ends that it has not acknowledged stay for its successor. */
    void close(Refusal why) {
        if (conversation().answer() != null) {
            save(Conversation.opening(conversation().memo()));
        }
        Poll waiting = poll;
        if (waiting != null) {
            poll = null;
            desk.afterCommit(() -> waiting.answer().completeExceptionally(why));
        }
    }

    /** For a map that is being loaded again. */
    void hangUp() {
        if (poll != null) {
            poll.answer().completeExceptionally(Refusal.unavailable("the head is loading its state again"));
        }
    }

    /** The last answer, if the heartbeat is a repeat of the one that it answered. */
    Optional<Master.Allocation> replayFor(long responseId) {
        Master.Allocation last = requireNonNull(conversation().answer());
        if (responseId == last.responseId()) {
            return Optional.empty();
        }
        if (responseId < 0 || responseId != last.responseId() - 1) {
            throw Refusal.conflict("response_id is " + responseId + ", but the last response was " + last.responseId());
        }
        return Optional.of(last);
    }

    /** {@link #answerIfDue} completes the result. */
    CompletableFuture<Master.Allocation> take(Requests.Beat beat) {
        Conversation before = conversation();
        Master.Allocation last = requireNonNull(before.answer());
        List<Want> wants = requireNonNullElse(beat.wants(), before.wants());
        Set<Integer> released = Set.copyOf(beat.release());
        long kept = containers.all().stream()
                .filter(container -> container.live()
                        && container.announced()
                        && !released.contains(container.view().id()))
                .count();
        if (beat.wants() != null && kept + wants.stream().mapToLong(Want::count).sum() > Requests.MOST_CONTAINERS) {
            throw Refusal.invalid(
                    "an application may hold and ask for " + Requests.MOST_CONTAINERS + " containers in all");
        }
        last.completed().forEach(containers::forget);
        released.forEach(number -> containers.release(number, "released by its master"));
        save(new Conversation(
                last,
                wants,
                requireNonNullElse(beat.blacklist(), before.blacklist()),
                requireNonNullElse(beat.memo(), before.memo())));
        poll = new Poll(
                poll == null ? new CompletableFuture<>() : poll.answer(),
                desk.now().plus(beat.patience()));
        return poll.answer();
    }

    /** When the heartbeat that waits must be answered. */
    Optional<Instant> due() {
        return Optional.ofNullable(poll).map(Poll::until);
    }

    /** {@code unmet} is what the master will still want once it has heard of every grant. */
    void answerIfDue(List<Want> unmet) {
        Poll waiting = poll;
        if (waiting == null || (desk.now().isBefore(waiting.until()) && !containers.hasNews())) {
            return;
        }
        Conversation before = conversation();
        Master.Allocation answer =
                containers.tell(requireNonNull(before.answer()).responseId() + 1);
        save(new Conversation(answer, unmet, before.blacklist(), before.memo()));
        poll = null;
        desk.afterCommit(() -> waiting.answer().complete(answer));
    }
}
