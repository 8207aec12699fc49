package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An unordered set that can be sampled at a cost that does not grow with its size. */
final class RandomAccessSet<T> {
    private final List<T> items = new ArrayList<>();
    private final Map<T, Integer> places = new HashMap<>();

    void add(T item) {
        places.put(item, items.size());
        items.add(item);
    }

    void remove(T item) {
        int place = requireNonNull(places.remove(item));
        T last = items.remove(items.size() - 1);
        if (place < items.size()) {
            items.set(place, last);
            places.put(last, place);
        }
    }

    List<T> all() {
        return Collections.unmodifiableList(items);
    }

    boolean contains(T item) {
        return places.containsKey(item);
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    List<T> sample(int most, long draw) {
        return sample(all(), most, draw);
    }

    /** All of up to {@code most}. Of more, a quarter as many, evenly spaced, which successive draws move along. */
    static <T> List<T> sample(List<T> all, int most, long draw) {
        if (all.size() <= most) {
            return all;
        }
        int count = Math.max(1, most / 4);
        List<T> sample = new ArrayList<>(count);
        for (long index = 0; index < count; index++) {
            sample.add(all.get(Math.floorMod(draw + index * all.size() / count, all.size())));
        }
        return sample;
    }
}
