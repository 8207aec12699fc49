package pintail.frameworks.mesos;

import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.orchestrator.supervisor.FrameworkShares;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.text.Texts;
import pintail.protocol.units.PortRanges;

/** Carries out ACCEPT and DECLINE. What is wrong with an offer or a task is answered by an update, as in Mesos. */
record OfferResponseHandler(FrameworkContext context, Offers offers, MesosTasks tasks) {
    void handle(MesosFramework framework, MesosCall.Answer answer) {
        List<Offer> named = answer.offers().stream()
                .distinct()
                .flatMap(id -> Stream.ofNullable(framework.offers.get(id)))
                .filter(offers::isValid)
                .toList();
        if (answer.tasks().isEmpty()) {
            named.forEach(offer -> offers.decline(framework, offer, answer.refusal()));
            return;
        }
        Optional<String> fault = faultOf(answer.offers(), named);
        if (fault.isEmpty()) {
            launch(framework, named, answer);
            return;
        }
        for (Offer offer : named) {
            offers.close(framework, offer);
            offers.filter(framework, offer.node().name(), offer.resources(), OfferFilters.MIN_REFUSAL);
        }
        framework.demand.wake();
        TaskStatus.Detail lost = TaskStatus.Detail.ofMaster(
                TaskStatus.State.TASK_LOST, TaskStatus.Reason.REASON_INVALID_OFFERS, fault.get());
        answer.tasks().forEach(task -> framework.send(task.id(), null, lost));
    }

    private static Optional<String> faultOf(List<OfferId> ids, List<Offer> named) {
        Set<OfferId> valid = named.stream().map(Offer::id).collect(toSet());
        Optional<OfferId> dead = ids.stream().filter(id -> !valid.contains(id)).findFirst();
        if (dead.isPresent()) {
            return Optional.of("offer " + dead.get().value() + " is no longer valid");
        }
        if (ids.isEmpty() || ids.size() > named.size()) {
            return Optional.of(ids.isEmpty() ? "no offer is named" : "an offer is named twice");
        }
        return named.stream().map(offer -> offer.node().name()).distinct().count() > 1
                ? Optional.of("the offers are of more than one agent")
                : Optional.empty();
    }

    private void launch(MesosFramework framework, List<Offer> named, MesosCall.Answer answer) {
        NodeName node = named.get(0).node().name();
        Resources left = Resources.sum(named.stream().map(Offer::resources));
        PortRanges portsLeft = named.stream().map(Offer::ports).reduce(PortRanges.NONE, PortRanges::plus);
        int places = tasks.remainingCapacity(framework);
        Map<TaskId, TaskOrder.Valid> accepted = new LinkedHashMap<>();
        for (TaskOrder order : answer.tasks()) {
            if (order instanceof TaskOrder.Invalid invalid) {
                reject(framework, node, invalid);
            } else if (order instanceof TaskOrder.Valid task) {
                String fault = accepted.containsKey(task.id()) || tasks.knows(framework, task.id())
                        ? "the task id is in use until its task has ended and that is acknowledged"
                        : accepted.size() >= places
                                ? "the framework has " + MesosTasks.MAX_TASKS
                                        + " tasks that are running or not acknowledged"
                                : misfit(task, node, left, portsLeft);
                if (fault == null) {
                    accepted.put(task.id(), task);
                    left = left.minus(task.resources());
                    portsLeft = portsLeft.minus(task.ports());
                } else {
                    reject(
                            framework,
                            node,
                            new TaskOrder.Invalid(task.id(), TaskStatus.Reason.REASON_TASK_INVALID, fault));
                }
            }
        }
        if (accepted.isEmpty()) {
            named.forEach(offer -> offers.decline(framework, offer, answer.refusal()));
            return;
        }
        start(framework, named, List.copyOf(accepted.values()));
        if (DemandEstimator.MIN_DEMAND.fitsIn(left)) {
            offers.filter(framework, node, left, answer.refusal());
        }
    }

    private static @Nullable String misfit(TaskOrder.Valid task, NodeName node, Resources left, PortRanges portsLeft) {
        if (!task.agent().equals(node.value())) {
            return "the task names agent " + task.agent() + ", but the offer is of " + node;
        }
        if (!task.resources().fitsIn(left)) {
            return "the task needs " + Texts.start(task.resources().toString(), 1000) + ", but the offer has " + left
                    + " left";
        }
        PortRanges missing = task.ports().minus(portsLeft);
        return missing.equals(PortRanges.NONE)
                ? null
                : "port " + missing.ranges().get(0).begin() + " is not among those that the offer has left";
    }

    private static void reject(MesosFramework framework, NodeName node, TaskOrder.Invalid task) {
        framework.send(
                task.id(), node, TaskStatus.Detail.ofMaster(TaskStatus.State.TASK_ERROR, task.reason(), task.why()));
    }

    private void start(MesosFramework framework, List<Offer> named, List<TaskOrder.Valid> accepted) {
        List<ShareId> shares = context.carve(
                named.stream().flatMap(offer -> offer.shares().stream()).toList(),
                accepted.stream()
                        .map(task ->
                                new FrameworkShares.Portion(task.resources(), "task " + task.name(), task.launch()))
                        .toList());
        named.forEach(offer -> offers.close(framework, offer));
        for (int index = 0; index < shares.size(); index++) {
            TaskOrder.Valid task = accepted.get(index);
            tasks.add(new MesosTask(
                    task.id(),
                    shares.get(index),
                    named.get(0).node().name(),
                    task.ports(),
                    TaskStatus.State.TASK_STAGING,
                    List.of()));
        }
        framework.demand.launched(
                accepted.stream().map(TaskOrder.Valid::resources).toList(), context.now());
    }
}
