package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.Master;
import pintail.protocol.text.Refusal;

/** Answers the allocate heartbeats of one application's master, and holds one back until there is news. */
final class AllocateHandler {
    private final ApplicationRecords records;
    private final FrameworkContext context;
    private final ApplicationId id;
    private final Containers containers;
    private @Nullable Poll poll;

    /** A heartbeat that has been acted on, and waits for news. Nothing of it is durable, since it can be repeated. */
    private record Poll(CompletableFuture<Master.Allocation> answer, Instant until) {}

    AllocateHandler(ApplicationRecords records, ApplicationId id, Containers containers) {
        this.records = records;
        this.context = records.context;
        this.id = id;
        this.containers = containers;
    }

    AllocateState allocateState() {
        return records.allocateStates.find(id.value()).orElse(AllocateState.opening(""));
    }

    private void save(AllocateState allocateState) {
        records.allocateStates.put(id.value(), allocateState);
    }

    /** Saves response 0 as the last answer. */
    void open() {
        AllocateState before = allocateState();
        Master.Allocation first = before.answer() != null ? before.answer() : containers.firstAllocation();
        if (first.responseId() > 0) {
            throw Refusal.conflict("this master has registered and allocated already");
        }
        save(new AllocateState(first, before.requests(), before.blacklist(), before.memo()));
    }

    /** Its asks lapse, and the ends that it has not acknowledged stay for its successor. */
    void close(Refusal why) {
        if (allocateState().answer() != null) {
            save(AllocateState.opening(allocateState().memo()));
        }
        Poll waiting = poll;
        if (waiting != null) {
            poll = null;
            context.afterCommit(() -> waiting.answer().completeExceptionally(why));
        }
    }

    /** For a map that is being loaded again. */
    void failWaitingHeartbeat() {
        if (poll != null) {
            poll.answer().completeExceptionally(Refusal.unavailable("the head is loading its state again"));
        }
    }

    /** The last answer, if the heartbeat is a repeat of the one that it answered. */
    Optional<Master.Allocation> replayFor(long responseId) {
        Master.Allocation last = requireNonNull(allocateState().answer());
        if (responseId == last.responseId()) {
            return Optional.empty();
        }
        if (responseId < 0 || responseId != last.responseId() - 1) {
            throw Refusal.conflict("response_id is " + responseId + ", but the last response was " + last.responseId());
        }
        return Optional.of(last);
    }

    /** {@link #answerIfDue} completes the result. */
    CompletableFuture<Master.Allocation> handle(RequestValidator.Heartbeat heartbeat) {
        AllocateState before = allocateState();
        Master.Allocation last = requireNonNull(before.answer());
        List<ContainerRequest> requests = requireNonNullElse(heartbeat.requests(), before.requests());
        Set<Integer> released = Set.copyOf(heartbeat.release());
        long kept = containers.all().stream()
                .filter(container -> container.live()
                        && container.announced()
                        && !released.contains(container.view().id()))
                .count();
        if (heartbeat.requests() != null
                && kept + requests.stream().mapToLong(ContainerRequest::count).sum()
                        > RequestValidator.MAX_CONTAINERS) {
            throw Refusal.invalid(
                    "an application may hold and ask for " + RequestValidator.MAX_CONTAINERS + " containers in all");
        }
        last.completed().forEach(containers::forget);
        released.forEach(number -> containers.release(number, "released by its master"));
        save(new AllocateState(
                last,
                requests,
                requireNonNullElse(heartbeat.blacklist(), before.blacklist()),
                requireNonNullElse(heartbeat.memo(), before.memo())));
        poll = new Poll(
                poll == null ? new CompletableFuture<>() : poll.answer(),
                context.now().plus(heartbeat.timeout()));
        return poll.answer();
    }

    /** When the heartbeat that waits must be answered. */
    Optional<Instant> due() {
        return Optional.ofNullable(poll).map(Poll::until);
    }

    /** {@code unmet} is what the master will still want once it has heard of every grant. */
    void answerIfDue(List<ContainerRequest> unmet) {
        Poll waiting = poll;
        if (waiting == null || (context.now().isBefore(waiting.until()) && !containers.hasNews())) {
            return;
        }
        AllocateState before = allocateState();
        Master.Allocation answer =
                containers.nextAllocation(requireNonNull(before.answer()).responseId() + 1);
        save(new AllocateState(answer, unmet, before.blacklist(), before.memo()));
        poll = null;
        context.afterCommit(() -> waiting.answer().complete(answer));
    }
}
