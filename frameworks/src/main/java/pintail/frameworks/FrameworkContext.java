package pintail.frameworks;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.FrameworkStatus;
import pintail.orchestrator.map.MapIndex;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.supervisor.FrameworkShares;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.text.Texts;
import pintail.resourcemanager.view.Ask;

/** All that a {@link FrameworkPlugin} can do to the OR map. It is for the writer's thread and one load of the map. */
public final class FrameworkContext {
    /** By then the head has stopped, unless the shutdown was given up. */
    private static final Duration SHUTDOWN = Duration.ofMinutes(1);

    private final Map<String, RecordStore<?>> stores = new TreeMap<>();
    private final List<Runnable> effects = new ArrayList<>();
    private final OrMap map;
    private final Frameworks.Parts parts;
    private Instant closedUntil = Instant.EPOCH;

    FrameworkContext(OrMap map, Frameworks.Parts parts) {
        this.map = map;
        this.parts = parts;
    }

    public MapIndex map() {
        return map;
    }

    public Instant now() {
        return parts.clock().instant();
    }

    /** Loads it, so call this once, in {@link FrameworkPlugin#restore}. */
    public <T> RecordStore<T> store(String name, Class<T> type) {
        RecordStore<T> store = new RecordStore<>(parts.database(), name, type);
        stores.put(name, store);
        return store;
    }

    /** Runs {@code effect} on this thread once all that has been done so far is durable, and never if it is not. */
    public void afterCommit(Runnable effect) {
        effects.add(effect);
    }

    /** Whether {@code ducc down} is ending all work, so that none should be made in its place. */
    public boolean closing() {
        return map.isShuttingDown() || now().isBefore(closedUntil);
    }

    /** May refuse, and has then changed nothing. */
    public Work create(Work draft) {
        return parts.factory().create(map, draft);
    }

    /** In place of all that it asked for before, the most urgent first. At most one may be spare. */
    public void ask(WorkId id, List<Ask> asks) {
        Work work = map.get(id);
        FrameworkStatus changed = work.status().frameworkStatus().withAsks(asks);
        if (work.active() && !changed.equals(work.status().frameworkStatus())) {
            map.put(work.with(work.status().with(changed)));
        }
    }

    /** What everyone sees of it. New progress alone costs no write. */
    public void describe(WorkId id, String url, @Nullable Double progress, String note) {
        Work work = map.get(id);
        FrameworkStatus before = work.status().frameworkStatus();
        FrameworkStatus after = new FrameworkStatus(before.asks(), url, progress, Texts.oneLine(note));
        if (!after.url().equals(before.url()) || !after.note().equals(before.note())) {
            map.put(work.with(work.status().with(after)));
        } else if (!after.equals(before)) {
            map.putUnsaved(work.with(work.status().with(after)));
        }
    }

    /** See {@link FrameworkShares#launch}. */
    public void launch(ShareId share, String label, FrameworkLaunch launch) {
        parts.frameworkShares().launch(map, share, label, launch);
    }

    /**
     * See {@link FrameworkShares#extend}. A placeholder that is preempted stays, no longer wanted, until it is
     * released.
     */
    public void extend(ShareId host, ShareId placeholder, String label) {
        parts.frameworkShares().extend(map, host, placeholder, label);
    }

    /** See {@link FrameworkShares#carve}. */
    public List<ShareId> carve(Collection<ShareId> offers, List<FrameworkShares.Portion> portions) {
        return parts.frameworkShares().carve(map, offers, portions);
    }

    /** See {@link FrameworkShares#release}. */
    public void release(ShareId share, String why) {
        parts.frameworkShares().release(map, share, why);
    }

    /** Stops all its shares. Work that has ended stays as it is. */
    public void end(WorkId id, WorkOutcome outcome) {
        parts.accounting().end(map, id, outcome);
    }

    List<Runnable> takeWrites() {
        if (map.isShuttingDown()) {
            closedUntil = now().plus(SHUTDOWN);
        }
        return stores.values().stream()
                .flatMap(store -> store.takeWrites().stream())
                .toList();
    }

    List<Runnable> takeEffects() {
        List<Runnable> taken = List.copyOf(effects);
        effects.clear();
        return taken;
    }
}
