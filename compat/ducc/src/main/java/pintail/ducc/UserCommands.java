package pintail.ducc;

import java.io.IOException;
import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.DuccFlags;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.client.Failure;

/** DUCC's commands for users. They print everything on stdout, and exit with 1 whatever goes wrong. */
public final class UserCommands {
    private static final String VIADUCC = "viaducc";
    private static final String JAVA_VIADUCC = "java_viaducc";

    static final List<String> NAMES = List.of(
            "ducc_submit",
            "ducc_cancel",
            "ducc_monitor",
            "ducc_reserve",
            "ducc_unreserve",
            "ducc_process_submit",
            "ducc_process_cancel",
            "ducc_services",
            VIADUCC,
            JAVA_VIADUCC);

    private UserCommands() {}

    public static boolean has(String name) {
        return NAMES.contains(name);
    }

    public static int run(String name, List<String> words, Invoker original) {
        Invoker caller = original.withTerminal(original.terminal().withNotesOnStdout());
        DuccLine line = new DuccLine(name, create(name));
        try {
            return name.endsWith(VIADUCC)
                    ? new ViaDucc(name, name.equals(JAVA_VIADUCC), caller).run(words)
                    : run(line, words, caller);
        } catch (IOException | RuntimeException problem) {
            caller.terminal()
                    .note(line.command().errorPrefix() + Failure.of(problem).getMessage());
            return Exit.FAILED;
        }
    }

    private static int run(DuccLine line, List<String> words, Invoker caller) throws IOException {
        Arguments typed = line.parse(words, caller);
        if (words.isEmpty() || typed.has(Option.HELP)) {
            caller.terminal().print(line.usage());
            return Exit.FAILED;
        }
        Arguments arguments = line.withSpecification(typed, caller);
        DuccFlags.showIfAsked(arguments, caller.terminal());
        return line.command().run(arguments, caller);
    }

    private static DuccCommand create(String name) {
        return switch (name) {
            case "ducc_submit" -> new JobSubmit();
            case "ducc_cancel" -> new Cancel(DuccWorkType.JOB);
            case "ducc_monitor" -> new JobMonitor();
            case "ducc_reserve" -> new Reserve();
            case "ducc_unreserve" -> new Cancel(DuccWorkType.RESERVATION);
            case "ducc_process_cancel" -> new Cancel(DuccWorkType.MANAGED_RESERVATION);
            case "ducc_services" -> new Services();
            case "ducc_process_submit", VIADUCC, JAVA_VIADUCC -> new ProcessSubmit();
            default -> throw new IllegalArgumentException(name);
        };
    }
}
