package pintail.frameworks.flex;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.RecordStore;
import pintail.orchestrator.map.Cron;
import pintail.protocol.flex.FlexView;
import pintail.protocol.text.Refusal;

/**
 * The cron schedules that scale YARN. Each sets a number of NodeManagers, so that of the times that were missed only
 * the last matters.
 */
final class ScalingSchedule {
    private static final int MAX_SCHEDULES = 100;

    private final RecordStore<Entry> store;

    record Entry(
            int id,
            Cron cron,
            FlexTask.Kind kind,
            int instances,
            @Nullable Instant next) {
        FlexView.Schedule view() {
            return new FlexView.Schedule(
                    id, cron.text(), cron.zone().getId(), kind.name(), instances, kind.constraint(), next);
        }
    }

    ScalingSchedule(FrameworkContext context) {
        store = context.store("flex-schedules", Entry.class);
    }

    List<Entry> all() {
        return store.all().values().stream()
                .sorted(Comparator.comparingInt(Entry::id))
                .toList();
    }

    Entry add(Cron cron, FlexTask.Kind kind, int instances, Instant now) {
        if (store.all().size() >= MAX_SCHEDULES) {
            throw Refusal.conflict("there are " + MAX_SCHEDULES + " schedules already: remove one");
        }
        Instant next = cron.nextAfter(now)
                .orElseThrow(() -> Refusal.invalid("cron: '" + cron.text() + "' names no time in the future")
                        .about("cron"));
        Entry entry = new Entry(all().stream().mapToInt(Entry::id).max().orElse(0) + 1, cron, kind, instances, next);
        put(entry);
        return entry;
    }

    Entry remove(int id) {
        Entry entry =
                store.find(Integer.toString(id)).orElseThrow(() -> Refusal.notFound("there is no flex schedule " + id));
        store.remove(Integer.toString(id));
        return entry;
    }

    void clear() {
        all().forEach(entry -> remove(entry.id));
    }

    /** For each kind, the schedule whose time has come last, if any has; in the order of those times. */
    Collection<Entry> takeDue(Instant now) {
        List<Map.Entry<Instant, Entry>> due = new ArrayList<>();
        for (Entry entry : all()) {
            if (entry.next != null && !entry.next.isAfter(now)) {
                due.add(Map.entry(entry.cron.lastBetween(entry.next, now), entry));
                put(new Entry(
                        entry.id,
                        entry.cron,
                        entry.kind,
                        entry.instances,
                        entry.cron.nextAfter(now).orElse(null)));
            }
        }
        due.sort(Map.Entry.comparingByKey());
        Map<FlexTask.Kind, Entry> latest = new LinkedHashMap<>();
        for (Map.Entry<Instant, Entry> timed : due) {
            latest.remove(timed.getValue().kind);
            latest.put(timed.getValue().kind, timed.getValue());
        }
        return latest.values();
    }

    private void put(Entry entry) {
        store.put(Integer.toString(entry.id), entry);
    }
}
