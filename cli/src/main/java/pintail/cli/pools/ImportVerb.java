package pintail.cli.pools;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Table;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Pairs;
import pintail.cli.syntax.Syntax;
import pintail.client.PoolApi;
import pintail.client.TextFiles;
import pintail.protocol.api.PoolImport;

/** {@code ducc pool import}. The head reads the YAML, so this only sends the file's text. */
final class ImportVerb {
    private static final Option<Boolean> DRY_RUN = Option.flag("--dry-run", "Show the pools, and change nothing");
    private static final Option<String> PARTITION =
            Option.text("--partition", "NAME", "Which one, if not the only one or default");
    private static final Option<String> ENVIRONMENT =
            Option.text("--env", "NAME", "Where root.default moves (main); without one, all queues move");
    private static final Option<String> SERVICE = Option.text(
                    "--service", "[QUEUE=]NAME", "The service that takes the moved queues (batch), or one of them")
            .repeated();

    static final Syntax SYNTAX = new Syntax(
            Syntax.Operands.named("FILE"), List.of(DRY_RUN, PARTITION, ENVIRONMENT, SERVICE, Option.JSON), """
            ducc pool import queues.yaml --dry-run
            ducc pool import configmap.yaml --env prod --service cde --service notebooks=cml
            """);

    private ImportVerb() {}

    static int run(Arguments arguments, Invoker caller) throws IOException {
        SortedMap<String, String> services = Pairs.distinct(
                SERVICE,
                arguments.all(SERVICE).stream().map(ImportVerb::queueAndService).toList());
        String service = services.remove("*");
        PoolImport.Report report = PoolApi.of(caller)
                .importQueues(new PoolImport(
                        TextFiles.read(
                                caller.folder().resolve(arguments.operands().get(0))),
                        arguments.get(PARTITION).orElse(null),
                        arguments.get(ENVIRONMENT).orElse(null),
                        service,
                        services,
                        arguments.has(DRY_RUN)));
        Terminal terminal = caller.terminal();
        report.warnings().forEach(terminal::warn);
        if (arguments.has(Option.JSON)) {
            terminal.printJson(report);
            return Exit.OK;
        }
        Table table = new Table().row("POOL", "FROM QUEUE", "CHANGE", "GUARANTEE", "QUOTA");
        for (PoolImport.Entry pool : report.pools()) {
            String change = pool.created() ? "create" : pool.queue() == null ? "keep" : "set";
            table.row(
                    pool.path(),
                    pool.queue(),
                    change,
                    PoolText.bounds(pool.guarantee()),
                    PoolText.bounds(pool.quota()));
        }
        terminal.print(table.toString());
        if (report.dryRun()) {
            terminal.note("This was a dry run: nothing has changed.");
        }
        return Exit.OK;
    }

    private static Map.Entry<String, String> queueAndService(String text) {
        String[] sides = text.split("=", 2);
        return sides.length == 1 ? Map.entry("*", text) : Map.entry(sides[0], sides[1]);
    }
}
