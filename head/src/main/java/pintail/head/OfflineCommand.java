package pintail.head;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import pintail.protocol.files.IoFailures;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** The base class of commands that need no running cluster. It turns each failure into one line and an exit code. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
public abstract class OfflineCommand {
    protected static final int FAILED = 1;
    protected static final int USAGE = 2;

    private final int codeForBadInput;

    @Option(
            names = {"-h", "--help"},
            order = Integer.MAX_VALUE,
            usageHelp = true,
            description = "Show this help")
    private boolean help;

    protected OfflineCommand(int codeForBadInput) {
        this.codeForBadInput = codeForBadInput;
    }

    /** Returns what to print. */
    protected abstract String perform(PrintWriter warnings) throws IOException, InterruptedException;

    protected final void runAndExit(String... arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Returns the exit code. */
    public final int run(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine parser =
                new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
        try {
            parser.parseArgs(arguments);
            out.println(help ? parser.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing() : perform(err));
            return 0;
        } catch (CommandLine.ParameterException misuse) {
            return fail(err, USAGE, misuse.getMessage() + "; see `" + parser.getCommandName() + " --help`");
        } catch (Refusal refusal) {
            return fail(err, refusal.code() == Refusal.Code.INVALID ? codeForBadInput : FAILED, refusal.getMessage());
        } catch (IOException failure) {
            return fail(err, codeForBadInput, IoFailures.reason(failure));
        } catch (UncheckedIOException failure) {
            return fail(err, codeForBadInput, IoFailures.reason(requireNonNull(failure.getCause())));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return fail(err, FAILED, "it was interrupted");
        }
    }

    private static int fail(PrintWriter err, int code, String cause) {
        err.println("ducc: " + Texts.oneLine(cause));
        return code;
    }
}
