package pintail.frameworks;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.admission.WorkControl;
import pintail.orchestrator.admission.WorkFactory;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.map.CommitParticipant;
import pintail.orchestrator.map.FrameworkWorkload;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.supervisor.FrameworkShares;
import pintail.orchestrator.supervisor.StateAccounting;
import pintail.orchestrator.writer.MapAccess;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.work.FrameworkType;

/** Runs the framework plugins on the orchestrator's writer, so that their records never disagree with the OR map. */
public final class Frameworks implements CommitParticipant {
    private static final Logger LOG = LoggerFactory.getLogger(Frameworks.class);
    private static final Duration TICK = Duration.ofMillis(250);

    /** Bounds the record of a framework that runs for months. */
    private static final int MAX_ENDED_SHARES = 1000;

    private final Map<FrameworkType, FrameworkPlugin> plugins = new EnumMap<>(FrameworkType.class);
    private final MapWriter writer;
    private final Parts parts;
    private @Nullable FrameworkContext context;

    public record Parts(
            Database database,
            WorkFactory factory,
            StateAccounting accounting,
            FrameworkShares frameworkShares,
            InstantSource clock) {}

    public Frameworks(MapWriter writer, Parts parts, List<FrameworkPlugin> plugins) {
        this.writer = writer;
        this.parts = parts;
        plugins.forEach(plugin -> this.plugins.put(plugin.type(), plugin));
    }

    public static Frameworks start(
            MapAccess map, WorkControl work, Database database, InstantSource clock, List<FrameworkPlugin> plugins) {
        Frameworks frameworks = new Frameworks(
                map.writer(),
                new Parts(database, work.factory(), work.accounting(), work.frameworkShares(), clock),
                plugins);
        map.writer().attach(frameworks);
        map.maintenance().everyWhileServing(TICK, "frameworks", frameworks::tick);
        return frameworks;
    }

    /** Returns once it is durable. {@code action} may refuse, but only before it changes anything. */
    public <T> T call(Function<FrameworkContext, T> action) {
        return writer.call(map -> action.apply(requireNonNull(context)));
    }

    /** Like {@link #call}, with no result. */
    public void run(Consumer<FrameworkContext> action) {
        writer.run(map -> action.accept(requireNonNull(context)));
    }

    /** Does not wait, and drops {@code action} if the head is overloaded. */
    public void offer(Consumer<FrameworkContext> action) {
        writer.offer(map -> action.accept(requireNonNull(context)));
    }

    public void tick() {
        plugins.values().stream().filter(FrameworkPlugin::wantsTicks).forEach(plugin -> offer(plugin::tick));
    }

    @Override
    public void restore(OrMap map) {
        FrameworkContext fresh = new FrameworkContext(map, parts);
        context = fresh;
        plugins.values().forEach(plugin -> plugin.restore(fresh));
    }

    @Override
    public Optional<Runnable> settle(OrMap map) {
        FrameworkContext current = requireNonNull(context);
        Map<WorkId, Set<ShareId>> ended = new TreeMap<>();
        for (var news = map.takeChangedFrameworks(); !news.isEmpty(); news = map.takeChangedFrameworks()) {
            news.forEach((id, changed) -> map.find(id).ifPresent(framework -> {
                List<WorkProcess> shares = changed.stream()
                        .flatMap(share -> map.find(share).stream())
                        .toList();
                shares.stream()
                        .filter(share -> !share.live())
                        .forEach(share -> ended.computeIfAbsent(id, first -> new TreeSet<>())
                                .add(share.id()));
                framework
                        .spec()
                        .as(FrameworkWorkload.class)
                        .map(workload -> plugins.get(workload.type()))
                        .ifPresent(plugin -> plugin.changed(current, framework, shares));
            }));
        }
        ended.forEach((id, shares) -> tidy(map, id, shares));
        List<Runnable> writes = current.takeWrites();
        return writes.isEmpty() ? Optional.empty() : Optional.of(() -> writes.forEach(Runnable::run));
    }

    /** A share that has only just ended stays for now, so that its end is published and counted. */
    private static void tidy(OrMap map, WorkId framework, Set<ShareId> justEnded) {
        justEnded.stream()
                .filter(id -> map.find(id).filter(WorkProcess::offer).isPresent())
                .forEach(map::forget);
        List<ShareId> earlier = map.processesOf(framework).stream()
                .filter(share -> !share.live() && !justEnded.contains(share.id()))
                .map(WorkProcess::id)
                .toList();
        earlier.stream().limit(Math.max(0, earlier.size() - MAX_ENDED_SHARES)).forEach(map::forget);
    }

    @Override
    public void publish() {
        for (Runnable effect : requireNonNull(context).takeEffects()) {
            try {
                effect.run();
            } catch (RuntimeException failure) {
                LOG.error("A framework could not be told of a change", failure);
            }
        }
    }
}
