package pintail.cli.work;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Failure;
import pintail.client.WorkApi;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.api.ComponentTiming;
import pintail.protocol.files.ResultsPage;
import pintail.protocol.units.Counts;
import pintail.protocol.work.ItemResult;
import tools.jackson.databind.JsonNode;

/** {@code ducc results}: prints the output of a job's items in their order, and fails if any is missing. */
public final class ResultsCommand implements Command {
    private static final Option<Boolean> FAILED =
            Option.flag("--failed", "Print the items that failed, one a line; with --json, their records");

    private static final Option<Boolean> TIMINGS =
            Option.flag("--timings", "Sum up the time in each component of a UIMA job");

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.ID, List.of(FAILED, TIMINGS, Option.JSON), """
                ducc results last > out.txt
                ducc results 12 --failed --json | jq -r .error
                ducc results 12 --failed | ducc submit --lines - -- ./other-way {}
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        boolean failedOnly = arguments.has(FAILED);
        boolean json = arguments.has(Option.JSON);
        WorkApi works = WorkApi.of(caller);
        WorkId id = works.resolve(arguments.id());
        if (arguments.has(TIMINGS)) {
            if (failedOnly) {
                throw Failure.usage("--timings cannot go with --failed: only items that are done have timings");
            }
            return printTimings(works, id, json, caller.terminal());
        }
        ResultsPage totals = works.results(
                id,
                failedOnly,
                results -> caller.terminal()
                        .print(results.stream()
                                .map(result -> json ? Json.write(result) + "\n" : text(result, failedOnly))
                                .collect(joining())));
        totals.damage().forEach(caller.terminal()::warn);
        requireWhole(id, totals, failedOnly);
        return Exit.OK;
    }

    private static int printTimings(WorkApi works, WorkId id, boolean json, Terminal terminal) {
        List<ComponentTiming> timings = works.timings(id);
        if (timings.isEmpty()) {
            throw Failure.failed("job " + id + " has no timings: they come with each item that a UIMA job has done");
        }
        terminal.print(json ? Json.write(timings) + "\n" : TimingsText.of(timings));
        return Exit.OK;
    }

    private static String text(ItemResult result, boolean failedOnly) {
        if (failedOnly) {
            return result.item() + "\n";
        }
        JsonNode output = result.output();
        if (result.status() != ItemResult.Status.DONE || output == null || output.isNull()) {
            return "";
        }
        String text = output.isString() ? output.stringValue() : Json.write(output);
        return text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
    }

    private static void requireWhole(WorkId id, ResultsPage totals, boolean failedOnly) {
        Long items = totals.items();
        String remedy = totals.damage().isEmpty() ? "" : "; `ducc retry " + id + "` runs those items";
        if (items == null) {
            throw Failure.failed(
                    totals.damage().isEmpty()
                            ? "results are missing: the source of job " + id + " has not been read to its end"
                            : "results may be missing, since the journal is damaged" + remedy);
        }
        List<String> gaps = new ArrayList<>();
        if (totals.failed() > 0 && !failedOnly) {
            gaps.add(totals.failed() + " failed (`ducc results " + id + " --failed` lists them)");
        }
        long without = items - totals.done() - totals.failed();
        if (without > 0) {
            gaps.add(without + (without == 1 ? " has" : " have") + " no result");
        }
        if (!gaps.isEmpty()) {
            throw Failure.failed(
                    "results are missing: of " + Counts.of(items, "item") + ", " + String.join(" and ", gaps) + remedy);
        }
    }
}
