package pintail.orchestrator.lifecycle;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.statemachine.StateMachine;
import org.springframework.statemachine.config.StateMachineBuilder;
import org.springframework.statemachine.support.DefaultStateMachineContext;
import reactor.core.publisher.Mono;

/**
 * A Spring State Machine definition in which every pair of state and event is decided: move, ignore or reject. An
 * entity holds only its state, and the one machine is reset for each event.
 */
public final class Lifecycle<S extends Enum<S>, E extends Enum<E>> {
    private record Pair<S, E>(S state, E event) {}

    private final StateMachine<S, E> machine;
    private final Map<Pair<S, E>, S> moves = new LinkedHashMap<>();
    private final Set<Pair<S, E>> rejected;

    private Lifecycle(StateMachine<S, E> machine, Set<Pair<S, E>> rejected) {
        this.machine = machine;
        this.rejected = rejected;
        machine.getTransitions()
                .forEach(move -> moves.put(
                        new Pair<>(move.getSource().getId(), move.getTrigger().getEvent()),
                        move.getTarget().getId()));
    }

    /** The state after {@code event}, by running the machine. */
    public synchronized S next(S state, E event) {
        checkNotRejected(state, event);
        machine.getStateMachineAccessor()
                .doWithAllRegions(region -> region.resetStateMachineReactively(
                                new DefaultStateMachineContext<>(state, null, null, null))
                        .block());
        machine.sendEvent(Mono.just(MessageBuilder.withPayload(event).build())).blockLast();
        // The machine hides its failures, so only the resulting state can be trusted.
        return machine.getState().getId();
    }

    /** The same as {@link #next}, from the table read out of the machine, for events too frequent to run it. */
    public S lookUp(S state, E event) {
        checkNotRejected(state, event);
        return moves.getOrDefault(new Pair<>(state, event), state);
    }

    public boolean rejects(S state, E event) {
        return rejected.contains(new Pair<>(state, event));
    }

    private void checkNotRejected(S state, E event) {
        if (rejects(state, event)) {
            throw new IllegalStateException(event + " cannot happen in " + state);
        }
    }

    /** The states that an entity can be in, in their order. */
    public Set<S> reachable() {
        Set<S> states = EnumSet.of(machine.getInitialState().getId());
        states.addAll(moves.values());
        return states;
    }

    /** The moves as a Mermaid state diagram. */
    public String diagram() {
        StringBuilder text = new StringBuilder(
                "stateDiagram-v2\n  [*] --> " + machine.getInitialState().getId() + "\n");
        moves.forEach((from, to) -> text.append("  %s --> %s: %s\n".formatted(from.state(), to, from.event())));
        return text.toString();
    }

    /** Collects the decisions, and refuses a pair that is decided twice or never. */
    static final class Definition<S extends Enum<S>, E extends Enum<E>> {
        private final S initial;
        private final Set<S> states;
        private final Class<E> events;
        private final Set<Pair<S, E>> decided = new HashSet<>();
        private final Map<Pair<S, E>, S> moves = new LinkedHashMap<>();
        private final Set<Pair<S, E>> rejected = new HashSet<>();

        Definition(S initial, Class<E> events) {
            this.initial = initial;
            this.states = EnumSet.allOf(initial.getDeclaringClass());
            this.events = events;
        }

        Definition<S, E> move(E event, Set<S> from, S to) {
            from.forEach(state -> moves.put(decide(state, event), to));
            return this;
        }

        Definition<S, E> ignore(E event, Set<S> in) {
            in.forEach(state -> decide(state, event));
            return this;
        }

        /** Rejects {@code event} in each state that has no decision for it yet. */
        Definition<S, E> otherwiseReject(E event) {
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

        Lifecycle<S, E> build() {
            for (S state : states) {
                for (E event : EnumSet.allOf(events)) {
                    if (!decided.contains(new Pair<>(state, event))) {
                        throw new IllegalStateException(event + " in " + state + " is not decided");
                    }
                }
            }
            try {
                StateMachineBuilder.Builder<S, E> builder = StateMachineBuilder.builder();
                builder.configureStates().withStates().initial(initial).states(states);
                for (Map.Entry<Pair<S, E>, S> move : moves.entrySet()) {
                    builder.configureTransitions()
                            .withExternal()
                            .source(move.getKey().state())
                            .event(move.getKey().event())
                            .target(move.getValue());
                }
                StateMachine<S, E> machine = builder.build();
                machine.startReactively().block();
                return new Lifecycle<>(machine, rejected);
            } catch (Exception malformed) {
                throw new IllegalStateException("the lifecycle's definition is malformed", malformed);
            }
        }
    }
}
