package pintail.system.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.assertj.core.api.SoftAssertions;
import pintail.protocol.WorkId;
import pintail.protocol.api.ProcessView;
import pintail.protocol.api.WorkView;
import pintail.protocol.units.Durations;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemResult;
import pintail.protocol.work.Role;
import pintail.system.support.Api;
import pintail.system.support.Shell;

/** Holds each acknowledged submission to what was promised, and counts how they ended. */
final class Audit {
    private static final int POISON_DEATHS = 3;

    private final Api api;
    private final Shell shell;
    private final Load load;
    private final Faults faults;
    private final SoftAssertions softly = new SoftAssertions();
    private final SortedMap<String, Long> counts = new TreeMap<>();

    Audit(Api api, Shell shell, Load load, Faults faults) {
        this.api = api;
        this.shell = shell;
        this.load = load;
        this.faults = faults;
    }

    void run() {
        List<WorkView> all = api.allWork().stream()
                .filter(work -> !load.stops.preemptors.contains(work.id()))
                .toList();
        assertThat(load.acknowledged.values()).as("acknowledged ids").doesNotHaveDuplicates();
        assertThat(all).extracting(WorkView::id).containsExactlyInAnyOrderElementsOf(load.acknowledged.values());
        load.acknowledged.forEach(this::check);
        faults.blows.forEach(blow -> count("faults: " + blow.fault(), 1));
        count("faults", faults.blows.size());
        load.stops.counts.forEach((way, times) -> count("stops: " + way, times));
        count(
                "heads killed when over " + Durations.format(Faults.OLD_HEAD) + " old",
                faults.blows.stream()
                        .filter(blow ->
                                blow.fault() == Fault.KILL_HEAD && blow.age().compareTo(Faults.OLD_HEAD) > 0)
                        .count());
        count("requests that went unanswered and were repeated", load.repeats());
        counts.forEach((what, count) -> System.out.printf("%7d %s%n", count, what));
        softly.assertAll();
    }

    private void check(Order order, WorkId id) {
        WorkView work = api.work(id);
        WorkView first = load.ended.get(id);
        // A repeat is refused once the work's options have been changed.
        if (!load.stops.limited.contains(id)) {
            softly.assertThat(load.submit(order)).as("a repeat of %s", order).isEqualTo(id);
        }
        softly.assertThat(work)
                .as("the end of %s is final", id)
                .extracting(
                        each -> each.spec().description(),
                        each -> each.status().completion(),
                        each -> each.times().completed(),
                        WorkView::items)
                .containsExactly(
                        order.key(), first.status().completion(), first.times().completed(), first.items());
        softly.assertThat(isExplained(order, work))
                .as("the faults explain %s", work)
                .isTrue();
        count("submissions", 1);
        count("submissions: " + order.kind() + " ended as " + work.status().completion(), 1);
        List<String> runs = shell.lines("ran/" + order.key());
        if (order.isJob()) {
            checkResults(order, work, runs);
        } else {
            softly.assertThat(runs.size())
                    .as("runs of %s", work)
                    .isBetween(work.status().completion() == Completion.ProgramExit ? 1 : 0, 1);
        }
        for (ProcessView process : work.processes()) {
            count("processes lost with their node", process.status().reason().contains("was silent for") ? 1 : 0);
            count("processes lost with their runner", process.status().reason().contains("its runner") ? 1 : 0);
            count("processes preempted", process.status().reason().startsWith("Forced") ? 1 : 0);
            count("processes replaced as hung", process.status().reason().startsWith("Unresponsive") ? 1 : 0);
        }
    }

    private boolean isExplained(Order order, WorkView work) {
        long workersHit = faults.hitsOn(work);
        return switch (work.status().completion()) {
            case EndOfJob -> order.isJob();
            case Warning ->
                workersHit > 0
                        || (work.status()
                                        .reason()
                                        .matches("every item is done, but a worker .* after the end of its input")
                                && work.processes().stream()
                                        .anyMatch(process ->
                                                process.status().reason().matches(".*(its runner|was silent for).*")));
            case Error, ProcessInitializationFailure -> workersHit >= POISON_DEATHS;
            case ProgramExit -> !order.isJob() && Objects.equals(work.status().exitCode(), order.size());
            case CanceledByUser -> load.cancelled.contains(work.id()) || load.stops.cancelled.contains(work.id());
            case CanceledBySystem -> order.isJob() ? load.stops.limited.contains(work.id()) : lostWithItsAgent(work);
            case CanceledByAdministrator ->
                !order.isJob() && work.status().reason().contains("was drained");
            case Undefined,
                    NoWorkItemsFound,
                    CanceledByDriver,
                    DriverProcessFailed,
                    DriverInitializationFailure,
                    ProcessFailure,
                    ResourcesUnavailable,
                    ServicesUnavailable,
                    LaunchFailure -> false;
        };
    }

    private boolean lostWithItsAgent(WorkView reservation) {
        return reservation.status().reason().matches(".*(was silent for.*|launch on node .* was interrupted)")
                && faults.agentWasOut(
                        reservation.processes().get(0).node(),
                        reservation.times().completed());
    }

    private void checkResults(Order order, WorkView job, List<String> runs) {
        List<ItemResult> results = job.items().finished() == 0 ? List.of() : api.results(job.id());
        List<Long> indexes = results.stream().map(ItemResult::index).toList();
        if (job.status().succeeded() || job.status().completion() == Completion.Error) {
            softly.assertThat(indexes)
                    .as("results of %s", job)
                    .isEqualTo(LongStream.range(0, order.size()).boxed().toList());
            softly.assertThat(job.items().finished())
                    .as("accepted results of %s", job)
                    .isEqualTo(order.size());
        } else {
            softly.assertThat(indexes)
                    .as("results of %s", job)
                    .doesNotHaveDuplicates()
                    .hasSizeGreaterThanOrEqualTo((int) job.items().finished());
        }
        for (ItemResult result : results) {
            boolean right = switch (result.status()) {
                case DONE ->
                    contentOf(order, result).equals(order.outputOf(result.index())) && runs.contains(result.item());
                case FAILED -> result.error().startsWith("poison") && faults.hitsOn(job) >= POISON_DEATHS;
            };
            softly.assertThat(right)
                    .as("%s of job %s is right", result, job.id())
                    .isTrue();
            count("items " + result.status(), 1);
        }
        if (order.kind() == Order.Kind.OUTPUT) {
            checkOutputFiles(order);
        }
        count("items that were preempted or lost in mid-run", job.items().preempted());
        count("items' reruns", runs.size() - Set.copyOf(runs).size());
        count(
                "drivers after a job's first",
                Math.max(
                        0,
                        job.processes().stream()
                                        .filter(process -> process.role() == Role.DRIVER)
                                        .count()
                                - 1));
    }

    private String contentOf(Order order, ItemResult result) {
        String output = result.output().asString();
        return order.kind() == Order.Kind.OUTPUT ? String.join("\n", shell.lines(output)) : output;
    }

    /** A file may lack its result, if the job ended in between, but none may be partial. */
    private void checkOutputFiles(Order order) {
        String[] names = shell.folder()
                .resolve(order.outputFolder())
                .toFile()
                .list((folder, name) -> !name.startsWith(".ducc-"));
        for (String name : Objects.requireNonNullElse(names, new String[0])) {
            softly.assertThat(shell.lines(order.outputFolder() + "/" + name))
                    .as("output file %s of %s", name, order)
                    .containsExactly(order.outputOf(Long.parseLong(name)));
            count("output files", 1);
        }
    }

    private void count(String what, long more) {
        counts.merge(what, more, Long::sum);
    }
}
