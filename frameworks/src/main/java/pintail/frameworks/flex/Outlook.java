package pintail.frameworks.flex;

import java.util.ArrayList;
import pintail.frameworks.Desk;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.flex.FlexView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import pintail.protocol.Resources;
import java.util.stream.Stream;
import pintail.orchestrator.map.WorkProcess;
import static java.util.stream.Collectors.joining;

/** The elastic YARN as everyone but the writer sees it: only what is durable. {@code sighting} is null while the ResourceManager is silent. */
record Outlook(Installation yarn, @Nullable Sighting sighting, List<Item> tasks, List<FlexView.Schedule> schedules) {
    /** {@code detail} belongs after the view's note, for those who manage YARN. */
    record Item(FlexView.Task view, String detail) {
        FlexView.Task inFull() {
            return detail.isEmpty() ? view : new FlexView.Task(
                    view.id(), view.profile(), view.helper(), view.state(), view.constraint(), view.node(), view.share(), view.port(), view.size(), view.containers(), view.note() + ": " + detail);
        }
    }

    static Outlook of(Desk desk, Installation yarn, @Nullable Sighting sighting, Fleet fleet, Timetable timetable) {
        Map<FlexTask.Kind, String> waits = new HashMap<>();
        List<Item> tasks = new ArrayList<>();
        for (FlexTask task : fleet.tasks()) {
            Optional<WorkProcess> share = fleet.shareOf(task);
            Optional<Sighting.Node> seen = Fleet.seen(task, sighting);
            FlexTask.Trouble trouble = task.state() == FlexView.State.ACTIVE || task.killable() ? FlexTask.Trouble.NONE : task.trouble();
            String now = share.isPresent()
                    ? standing(task, share.get(), seen, fleet)
                    : sighting == null ? "it waits for the ResourceManager"
                    : trouble.retry().isAfter(desk.now()) ? "it pauses before its next launch"
                    : waits.computeIfAbsent(task.kind(), kind -> waitOf(kind, desk, yarn, fleet));
            tasks.add(new Item(
                    new FlexView.Task(
                            task.id(), task.kind().name(), task.kind().helper(), task.state(), task.kind().constraint(),
                            share.map(WorkProcess::node).orElse(null),
                            share.map(WorkProcess::id).orElse(null),
                            task.run() == null ? null : task.run().port(),
                            share.map(held -> sizeOf(task, held, desk, yarn.config())).orElse(Resources.NONE),
                            seen.map(Sighting.Node::containers).orElse(0),
                            Stream.of(now, trouble.summary()).filter(part -> !part.isEmpty()).collect(joining("; "))),
                    trouble.detail()));
        }
        return new Outlook(yarn, sighting, List.copyOf(tasks), timetable.all().stream().map(Timetable.Entry::view).toList());
    }

    private static Resources sizeOf(FlexTask task, WorkProcess share, Desk desk, FlexConfig config) {
        return task.kind().helper()
                ? share.placement().resources()
                : Size.of(FlexConfigs.profile(config, task.kind().name())).plus(Size.of(desk.map().placeholdersOf(share))).resources();
    }

    private static String standing(FlexTask task, WorkProcess share, Optional<Sighting.Node> seen, Fleet fleet) {
        if (!share.wanted()) {
            return task.killable() ? "" : "it is being replaced";
        }
        if (fleet.drained(share)) {
            return "its node is drained, so it moves once its containers have ended";
        }
        return seen.map(Sighting.Node::fault).filter(fault -> !fault.isEmpty()).map(fault -> "YARN finds it unhealthy: " + fault).orElse("");
    }

    private static String waitOf(FlexTask.Kind kind, Desk desk, Installation yarn, Fleet fleet) {
        if (!kind.helper() && fleet.shunnedBy(kind).containsAll(desk.map().nodes().keySet())) {
            return kind.constraint().isEmpty() ? "every node has a NodeManager" : "no node without a NodeManager meets its constraint";
        }
        return "it waits for a share of " + FlexConfigs.shareOf(yarn.config(), kind) + ": `ducc why " + yarn.work() + "` says why";
    }
}
