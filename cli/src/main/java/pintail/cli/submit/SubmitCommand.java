package pintail.cli.submit;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import pintail.cli.client.WorkApi;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Failure;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.cli.work.WaitCommand;
import pintail.protocol.api.WorkOption;
import pintail.protocol.work.WorkKind;

public final class SubmitCommand implements Command {
    private static final Option<String> SPECIFICATION = Option.of(
                    "--specification", "FILE", "Take options from a DUCC specification file", text -> text)
            .alias("-f");

    @Override
    public Syntax syntax() {
        return new Syntax(
                        Syntax.Operands.PROGRAM,
                        List.of(SPECIFICATION, Receipt.WAIT, WaitCommand.TIMEOUT, Option.JSON),
                        """
                ducc submit --range 1-1000 --wait -- ./simulate --seed {}
                ducc submit --glob 'scans/*.tif' --memory 2G -- convert {} 'png/{/.}.png'
                find . -name '*.log' | ducc submit --lines - --shell 'grep -c ERROR {} || true'
                ducc submit --lines texts.txt --stream --ready --batch 32 -- python3 worker.py
                ducc submit -f nightly.job --processes 4

                In CMD, {} is the item, {.} drops its extension, {/} its folder and {/.} both.
                With no placeholder the item is appended.
                """)
                .with(WorkFlags.options(WorkFlag.Use.SUBMIT));
    }

    @Override
    public int run(Arguments typed, Caller caller) throws IOException {
        Arguments arguments = withSpecification(typed, caller);
        Receipt.check(arguments);
        WorkRequest request = WorkFlags.request(arguments, caller).forNew(WorkKind.JOB, arguments.operands());
        WorkApi works = WorkApi.of(caller);
        return Receipt.give(submit(request, works, caller), arguments, works, caller.terminal());
    }

    private Arguments withSpecification(Arguments typed, Caller caller) throws IOException {
        Optional<String> file = typed.get(SPECIFICATION);
        if (file.isEmpty()) {
            return typed;
        }
        List<Option<?>> keys = new ArrayList<>(syntax().options());
        keys.remove(SPECIFICATION);
        return typed.over(new SpecificationFile(caller.folder().resolve(file.get()), keys, caller).read());
    }

    private static WorkApi.Submission submit(WorkRequest request, WorkApi works, Caller caller) throws IOException {
        Optional<String> lines = request.text(WorkOption.LINES);
        if (lines.isEmpty()) {
            return works.submit(request.json());
        }
        if (lines.get().equals("-")) {
            return submitCopy(caller.terminal().stdin(), request, works);
        }
        Path file = request.workingFolder().resolve(lines.get());
        if (request.startsLater() && Files.notExists(file)) {
            return works.submit(request.json());
        }
        try (InputStream items = new FileInputStream(file.toFile())) {
            return LinesCopy.neededFor(file) ? submitCopy(items, request, works) : works.submit(request.json());
        } catch (FileNotFoundException unreadable) {
            throw Failure.failed("--lines: cannot read " + unreadable.getMessage());
        }
    }

    private static WorkApi.Submission submitCopy(InputStream items, WorkRequest request, WorkApi works)
            throws IOException {
        if (request.has(WorkOption.CRON)) {
            throw Failure.usage("with --cron, --lines needs a file that every run can read");
        }
        // A pipe can be read only once, so first make sure that there is a cluster to take its items.
        works.api().access();
        return request.submitWithLines(items, works);
    }
}
