package pintail.resourcemanager.round;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.api.Wait;

/** Anything that shares use up: a node, a pool's quota, a user's limit or allotment, or the site's own resources. */
final class Room implements Obstacle {
    /** Leaves space to add to without overflow. */
    static final long UNBOUNDED = Long.MAX_VALUE / 4;

    final Wait.Kind kind;
    final String name;
    /** Empty if it bounds nothing. */
    final Bag<Seat> seats = new Bag<>();

    final boolean bounded;
    /** By every seat, those that are leaving or only promised included. */
    final Tally used = new Tally();
    /** By the seats that are not leaving. */
    final Tally staying = new Tally();

    /** The seats that bids of this round wait for. They count as leaving, but stay until their items end. */
    final List<Seat> awaited = new ArrayList<>();

    /** What those seats hold beyond what was promised to the bids that wait for them. */
    final Tally lingering = new Tally();

    /** On a node, how many seats have borrowed CPUs. */
    int borrowers;

    @Nullable
    Hold hold;

    /** Its seats that cannot be preempted. */
    int immovables;

    /** A node's place in the {@link NodeTree}. */
    int slot = -1;

    private ToLongFunction<String> bound;

    Room(Wait.Kind kind, String name, boolean bounded, ToLongFunction<String> bound) {
        this.bounded = bounded;
        this.kind = kind;
        this.name = name;
        this.bound = bound;
    }

    Room(Wait.Kind kind, String name, Quota quota) {
        this(kind, name, !quota.isEmpty(), resource -> quota.bounds().getOrDefault(resource, UNBOUNDED));
    }

    void resize(ToLongFunction<String> changed) {
        bound = changed;
    }

    long bound(String resource) {
        return bound.applyAsLong(resource);
    }

    /** A resource that there is too little of for {@code need} on top of {@code use}, or null. */
    @Nullable
    String shortage(Resources need, ToLongFunction<String> use) {
        for (Map.Entry<String, Long> amount : need.amounts().entrySet()) {
            if (use.applyAsLong(amount.getKey()) + amount.getValue() > bound(amount.getKey())) {
                return amount.getKey();
            }
        }
        return null;
    }

    boolean fitsNow(Resources need) {
        return shortage(need, used::get) == null;
    }

    boolean fitsWhenEmpty(Resources need) {
        return shortage(need, resource -> 0) == null;
    }

    /** Whether it holds more of a resource of {@code need} than it may, for as long as the awaited seats stay. */
    boolean dependsOnAwaited(Resources need) {
        return need.amounts().keySet().stream()
                .anyMatch(resource -> staying.get(resource) + lingering.get(resource) > bound(resource));
    }

    /** What will still be short once the leaving seats have gone, or null. */
    @Nullable
    String lastingShortage(Resources need) {
        return shortage(need, staying::get);
    }
}
