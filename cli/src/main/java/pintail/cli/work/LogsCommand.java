package pintail.cli.work;

import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Deadline;
import pintail.client.WorkApi;
import pintail.protocol.api.WorkView;
import pintail.protocol.text.Texts;
import pintail.protocol.work.WorkKind;

/** {@code ducc logs}: prints or follows the logs of a work's processes. */
public final class LogsCommand implements Command {
    private static final Option<Boolean> FOLLOW =
            Option.flag("--follow", "Keep printing until the work has ended").alias("-f");

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.ID, List.of(FOLLOW, Option.JSON), """
                ducc logs 12
                ducc logs last --follow
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        WorkApi works = WorkApi.of(caller);
        if (arguments.has(FOLLOW)) {
            works.api().waitThroughRestarts(Deadline.never());
        }
        WorkView work = works.find(arguments.id());
        Terminal terminal = caller.terminal();
        LogReader.Sink sink = work.kind() == WorkKind.RESERVATION && !arguments.has(Option.JSON)
                ? (file, bytes) -> terminal.write(bytes)
                : namingFiles(arguments, terminal);
        LogReader reader = new LogReader(works, sink);
        if (arguments.has(FOLLOW)) {
            reader.follow(work, Deadline.never(), running -> {});
        } else {
            reader.drain(work.id());
        }
        sink.finish();
        return Exit.OK;
    }

    /** Prints logs so that it is clear which file each line is from. */
    public static LogReader.Sink namingFiles(Arguments arguments, Terminal terminal) {
        return arguments.has(Option.JSON) ? new JsonLogLines(terminal) : new Headings(terminal);
    }

    private static final class Headings implements LogReader.Sink {
        private final Terminal terminal;
        private String current = "";
        private String gap = "";

        Headings(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public void accept(String file, byte[] bytes) {
            if (!file.equals(current)) {
                terminal.println(gap + "==> " + Texts.oneLine(file) + " <==");
                current = file;
            }
            terminal.write(bytes);
            gap = bytes[bytes.length - 1] == '\n' ? "\n" : "\n\n";
        }
    }
}
