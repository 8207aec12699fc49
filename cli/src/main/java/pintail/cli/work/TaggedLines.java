package pintail.cli.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.cli.shell.Terminal;

/** Prints the lines of a job's driver and processes, each behind DUCC's tag for its source. */
final class TaggedLines implements LogReader.Sink {
    private static final Pattern PROCESS_LOG = Pattern.compile("\\d+-(JD|UIMA|JP)-.*");

    /** A line that grows past this is shown in pieces. */
    private static final int MAX_LINE_LENGTH = 1 << 20;

    private record Source(String tag, ByteArrayOutputStream line) {}

    private final Terminal terminal;
    private final Map<String, Source> sources = new LinkedHashMap<>();
    private int jobProcesses;

    TaggedLines(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void accept(String file, byte[] bytes) {
        Matcher name = PROCESS_LOG.matcher(file);
        if (!name.matches()) {
            return;
        }
        Source source = sources.computeIfAbsent(
                file,
                first -> new Source(
                        name.group(1).equals("JD") ? "[JD] " : "[JP" + ++jobProcesses + "] ",
                        new ByteArrayOutputStream()));
        for (byte next : bytes) {
            if (next != '\n') {
                source.line().write(next);
            }
            if (next == '\n' || source.line().size() >= MAX_LINE_LENGTH) {
                show(source);
            }
        }
    }

    @Override
    public void finish() {
        sources.values().stream().filter(source -> source.line().size() > 0).forEach(this::show);
    }

    private void show(Source source) {
        terminal.println(source.tag() + source.line().toString(UTF_8));
        source.line().reset();
    }
}
