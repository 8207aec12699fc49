package pintail.cli.work;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import pintail.client.RawResult;
import pintail.client.WorkApi;
import pintail.protocol.Json;
import pintail.protocol.JsonBuffer;
import pintail.protocol.WorkId;
import pintail.protocol.api.ComponentTiming;
import pintail.protocol.files.ResultsPage;
import pintail.protocol.units.Counts;

/** {@code ducc results}: prints the output of a job's items in their order, and fails if any is missing. */
public final class ResultsCommand implements Command {
    private static final int WRITE_BYTES = 32 << 10;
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
        ResultsPage totals = works.results(id, failedOnly, page -> print(page, json, failedOnly, caller.terminal()));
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

    private static void print(List<RawResult> results, boolean json, boolean failedOnly, Terminal terminal) {
        JsonBuffer lines = new JsonBuffer(2 * WRITE_BYTES);
        for (RawResult result : results) {
            if (json) {
                result.copyTo(lines);
                lines.raw('\n');
            } else {
                String text = failedOnly ? result.item() : result.outputIfDone();
                lines.raw(text.getBytes(UTF_8));
                if (failedOnly || !(text.isEmpty() || text.endsWith("\n"))) {
                    lines.raw('\n');
                }
            }
            if (lines.size() >= WRITE_BYTES) {
                terminal.write(lines.toBytes());
                lines.clear(2 * WRITE_BYTES);
            }
        }
        terminal.write(lines.toBytes());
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
