package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import pintail.frameworks.Desk;
import pintail.frameworks.Shelf;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Refusal;
import pintail.protocol.ShareId;
import pintail.protocol.Texts;
import pintail.protocol.WorkId;
import pintail.protocol.api.ResourcesView;
import pintail.protocol.applications.ContainerView;
import pintail.protocol.applications.Master;
import pintail.protocol.units.Durations;

/** One application's containers: keeps their records in step with its shares, and with what its master has heard. */
final class Containers {
    private final Desk desk;
    private final Shelf<Container> shelf;
    private final WorkId work;
    private final Duration launchTimeout;
    private final Map<Integer, Instant> vacantSince = new HashMap<>();

    Containers(Records records, WorkId work, Duration launchTimeout) {
        this.desk = records.desk;
        this.shelf = records.containers;
        this.work = work;
        this.launchTimeout = launchTimeout;
    }

    /** In the order of their numbers, which have ten digits in a name. */
    List<Container> all() {
        return List.copyOf(shelf.all().subMap(work + ".", work + "/").values());
    }

    private String nameOf(int number) {
        return work + "." + Long.toString(10_000_000_000L + number).substring(1);
    }

    private void save(Container container) {
        shelf.put(nameOf(container.view().id()), container);
    }

    void forget(ContainerView container) {
        shelf.remove(nameOf(container.id()));
    }

    /** Returns what is left to ask for. A grant that the master has not heard of is given back if it is not wanted. */
    List<Want> match(List<WorkProcess> shares, List<Want> wants) {
        Map<String, Want> left = new LinkedHashMap<>();
        wants.forEach(want -> left.put(want.key(), want));
        for (WorkProcess share : shares) {
            Container known = shelf.find(nameOf(share.id().number())).orElse(null);
            if (known != null && known.announced()) {
                follow(known, share);
                continue;
            }
            Want want = left.get(requireNonNull(share.frameworkShare()).ask());
            if (share.live() && want != null && want.count() > 0) {
                left.put(want.key(), want.less(1));
                save(known != null ? known : granted(share, want));
            } else {
                desk.release(share.id(), "no longer asked for");
                shelf.remove(nameOf(share.id().number()));
            }
        }
        return left.values().stream().filter(want -> want.count() > 0).toList();
    }

    private Container granted(WorkProcess share, Want want) {
        ContainerView view = new ContainerView(
                share.id().number(),
                want.id(),
                want.priority(),
                share.node(),
                Locality.rackOf(share.node(), desk.map()).orElse(null),
                ResourcesView.of(share.placement().resources()),
                null,
                null,
                "");
        return new Container(view, want.key(), Container.Notice.GRANT_DUE, null);
    }

    private void follow(Container container, WorkProcess share) {
        int number = share.id().number();
        if (!container.live()) {
            return;
        }
        if (!share.live()) {
            vacantSince.remove(number);
            save(container.with(container.view().with(ExitStatus.of(share), share.reason())));
        } else if (share.vacant()) {
            Instant since = vacantSince.computeIfAbsent(number, first -> desk.now());
            if (!desk.now().isBefore(since.plus(launchTimeout))) {
                String why = "it was not launched within " + Durations.format(launchTimeout);
                vacantSince.remove(number);
                desk.release(share.id(), why);
                save(container.with(container.view().with(ExitStatus.ABORTED, why)));
            }
        } else if (container.notice() == Container.Notice.GRANT_GIVEN
                && ExitStatus.ofOrder(share.deallocation()) == ExitStatus.PREEMPTED) {
            save(container.with(container.view().with(null, share.reason())).with(Container.Notice.PREEMPTION_DUE));
        }
    }

    void restartClocks() {
        vacantSince.clear();
    }

    boolean hasNews() {
        return all().stream()
                .anyMatch(container -> !container.live()
                        || !container.announced()
                        || container.notice() == Container.Notice.PREEMPTION_DUE);
    }

    /** Ends are told until they are {@linkplain #forget acknowledged}, and all else once. */
    Master.Allocation tell(long responseId) {
        List<ContainerView> allocated = new ArrayList<>();
        List<ContainerView> completed = new ArrayList<>();
        List<ContainerView> preempted = new ArrayList<>();
        for (Container container : all()) {
            if (!container.live()) {
                completed.add(container.view());
            } else if (!container.announced()) {
                allocated.add(container.view());
                save(container.with(Container.Notice.GRANT_GIVEN));
            } else if (container.notice() == Container.Notice.PREEMPTION_DUE) {
                preempted.add(container.view());
                save(container.with(Container.Notice.PREEMPTION_GIVEN));
            }
        }
        return new Master.Allocation(responseId, allocated, completed, preempted);
    }

    /** All that a new master has to know. It hears again of preemptions that are under way. */
    Master.Allocation handOver() {
        List<Container> all = all();
        all.stream()
                .filter(container -> container.notice() == Container.Notice.PREEMPTION_GIVEN)
                .forEach(container -> save(container.with(Container.Notice.PREEMPTION_DUE)));
        Map<Boolean, List<ContainerView>> byLife = all.stream()
                .collect(Collectors.partitioningBy(
                        Container::live, Collectors.mapping(Container::view, Collectors.toList())));
        return new Master.Allocation(0, requireNonNull(byLife.get(true)), requireNonNull(byLife.get(false)), List.of());
    }

    ContainerView launch(int number, String name, FrameworkLaunch launch) {
        Container container = shelf.find(nameOf(number))
                .filter(Container::announced)
                .orElseThrow(() -> Refusal.notFound("the application has no container " + number));
        String digest = Requests.digest(List.of(name, launch));
        if (container.launch() != null) {
            if (!container.launch().equals(digest)) {
                throw Refusal.conflict("container " + number + " has been launched with something else");
            }
            return container.view();
        }
        ShareId share = new ShareId(work, number);
        if (desk.map().find(share).filter(WorkProcess::wanted).isEmpty()) {
            throw Refusal.conflict("container " + number + " has ended: allocate tells why");
        }
        desk.launch(share, Texts.oneLine("container " + name), launch);
        vacantSince.remove(number);
        ContainerView view = container.view().launchedAs(name);
        save(new Container(view, container.want(), container.notice(), digest));
        return view;
    }

    /** One that is unknown may have ended and been acknowledged, so that is no error. */
    void release(int number, String why) {
        if (shelf.find(nameOf(number)).isPresent()) {
            desk.release(new ShareId(work, number), why);
        }
    }
}
