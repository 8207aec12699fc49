package pintail.system.simulation;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;

/** The clock, the dice and the agenda of one simulation. Everything follows from the seed. */
final class World implements InstantSource {
    final Random random;

    private final PriorityQueue<Event> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now;
    private long scheduled;

    private record Event(long at, long order, Runnable action) {}

    /** A process, which does nothing while it is paused and nothing more once it is dead. */
    final class Life {
        private boolean alive = true;
        private long pausedUntil;

        boolean alive() {
            return alive;
        }

        boolean awake() {
            return alive && pausedUntil <= now;
        }

        void end() {
            alive = false;
        }

        void pause(long millis) {
            pausedUntil = now + millis;
        }

        void after(long millis, Runnable action) {
            World.this.after(millis, () -> {
                if (awake()) {
                    action.run();
                } else if (alive) {
                    after(Math.min(pausedUntil - now, 1000), action);
                }
            });
        }

        /** Times that pass during a pause are not made up for. */
        void every(long millis, Runnable action) {
            after(millis, () -> {
                every(millis, action);
                action.run();
            });
        }
    }

    World(long seed) {
        // Random's first draws are alike for seeds that are close.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    @Override
    public long millis() {
        return now;
    }

    Life newLife() {
        return new Life();
    }

    void after(long millis, Runnable action) {
        agenda.add(new Event(now + millis, scheduled++, action));
    }

    void runNextEvent() {
        Event event = agenda.remove();
        now = event.at;
        event.action.run();
    }

    int upTo(int bound) {
        return random.nextInt(bound);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    <T> T pick(List<T> choices) {
        return choices.get(upTo(choices.size()));
    }

    UUID uuid() {
        return new UUID(random.nextLong(), random.nextLong());
    }
}
