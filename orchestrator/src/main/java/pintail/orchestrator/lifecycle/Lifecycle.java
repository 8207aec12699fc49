package pintail.orchestrator.lifecycle;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.statemachine.StateMachine;
import org.springframework.statemachine.config.StateMachineBuilder;
import org.springframework.statemachine.support.DefaultStateMachineContext;
import reactor.core.publisher.Mono;

/**
 * A Spring State Machine definition in which every pair of state and event is decided: move, ignore or reject. An
 * entity holds only its state, and the one machine is reset for each event.
 *
 * <p>Reject only what the callers rule out, since a rejected event throws. Ignore what may come late or twice.
 */
public final class Lifecycle<S extends Enum<S>, E extends Enum<E>> {
    private record Pair<S, E>(S state, E event) {}

    private final S initial;
    private final Map<Pair<S, E>, S> moves;
    private final Set<Pair<S, E>> rejected;

    private final Map<Pair<S, E>, S> results = new HashMap<>();

    /** Built when it first runs: the first one loads a thousand classes, which the head's start should not wait for. */
    private @Nullable StateMachine<S, E> machine;

    private Lifecycle(Definition<S, E> definition) {
        initial = definition.initial;
        moves = new LinkedHashMap<>(definition.moves);
        rejected = new HashSet<>(definition.rejected);
    }

    public S initial() {
        return initial;
    }

    /** The state after {@code event}, by running the machine. It has no memory, so each pair is run only once. */
    public synchronized S next(S state, E event) {
        checkNotRejected(state, event);
        return results.computeIfAbsent(new Pair<>(state, event), pair -> run(state, event));
    }

    private S run(S state, E event) {
        if (machine == null) {
            machine = startMachine();
        }
        machine.getStateMachineAccessor()
                .doWithAllRegions(region -> region.resetStateMachineReactively(
                                new DefaultStateMachineContext<>(state, null, null, null))
                        .block());
        machine.sendEvent(Mono.just(MessageBuilder.withPayload(event).build())).blockLast();
        // The machine hides its failures, so only the resulting state can be trusted.
        return machine.getState().getId();
    }

    /** The same as {@link #next}, from the table that the machine is built of, for events too frequent to run it. */
    public S lookUp(S state, E event) {
        checkNotRejected(state, event);
        return moves.getOrDefault(new Pair<>(state, event), state);
    }

    public boolean rejects(S state, E event) {
        return rejected.contains(new Pair<>(state, event));
    }

    /** Whether {@code event} is neither rejected nor ignored, and so is worth offering as an action. */
    public boolean moves(S state, E event) {
        return moves.containsKey(new Pair<>(state, event));
    }

    private void checkNotRejected(S state, E event) {
        if (rejects(state, event)) {
            throw new IllegalStateException(event + " cannot happen in " + state);
        }
    }

    /** The states that an entity can be in, in their order. */
    public Set<S> reachable() {
        Set<S> states = EnumSet.of(initial);
        states.addAll(moves.values());
        return states;
    }

    /** The moves as a Mermaid state diagram. */
    public String diagram() {
        StringBuilder text = new StringBuilder("stateDiagram-v2\n  [*] --> " + initial + "\n");
        moves.forEach((from, to) -> text.append("  %s --> %s: %s\n".formatted(from.state(), to, from.event())));
        return text.toString();
    }

    private StateMachine<S, E> startMachine() {
        try {
            StateMachineBuilder.Builder<S, E> builder = StateMachineBuilder.builder();
            builder.configureStates().withStates().initial(initial).states(EnumSet.allOf(initial.getDeclaringClass()));
            for (Map.Entry<Pair<S, E>, S> move : moves.entrySet()) {
                builder.configureTransitions()
                        .withExternal()
                        .source(move.getKey().state())
                        .event(move.getKey().event())
                        .target(move.getValue());
            }
            StateMachine<S, E> built = builder.build();
            built.startReactively().block();
            return built;
        } catch (Exception malformed) {
            throw new IllegalStateException("the lifecycle's definition is malformed", malformed);
        }
    }

    /** Collects the decisions, and refuses a pair that is decided twice or never. */
    public static final class Definition<S extends Enum<S>, E extends Enum<E>> {
        private final S initial;
        private final Set<S> states;
        private final Class<E> events;
        private final Set<Pair<S, E>> decided = new HashSet<>();
        private final Map<Pair<S, E>, S> moves = new LinkedHashMap<>();
        private final Set<Pair<S, E>> rejected = new HashSet<>();

        public Definition(S initial, Class<E> events) {
            this.initial = initial;
            this.states = EnumSet.allOf(initial.getDeclaringClass());
            this.events = events;
        }

        public Definition<S, E> move(E event, Set<S> from, S to) {
            from.forEach(state -> moves.put(decide(state, event), to));
            return this;
        }

        public Definition<S, E> ignore(E event, Set<S> in) {
            in.forEach(state -> decide(state, event));
            return this;
        }

        /** Rejects {@code event} in each state that has no decision for it yet. */
        public Definition<S, E> otherwiseReject(E event) {
            states.stream()
                    .filter(state -> !decided.contains(new Pair<>(state, event)))
                    .toList()
                    .forEach(state -> rejected.add(decide(state, event)));
            return this;
        }

        private Pair<S, E> decide(S state, E event) {
            Pair<S, E> pair = new Pair<>(state, event);
            if (!decided.add(pair)) {
                throw new IllegalStateException(pair + " is decided twice");
            }
            return pair;
        }

        public Lifecycle<S, E> build() {
            for (S state : states) {
                for (E event : EnumSet.allOf(events)) {
                    if (!decided.contains(new Pair<>(state, event))) {
                        throw new IllegalStateException(event + " in " + state + " is not decided");
                    }
                }
            }
            return new Lifecycle<>(this);
        }
    }
}
