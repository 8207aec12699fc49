package pintail.provisioner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import pintail.protocol.files.IoFailures;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.provisioner.distribution.DistributionCommands;
import pintail.provisioner.profiles.ProfileCommands;

/** The commands of {@code ducc provision} that need no cluster. */
@Command(name = "ducc provision")
public final class ProvisionMain {
    private static final int FAILED = 1;
    private static final int USAGE = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help")
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private boolean help;

    private ProvisionMain() {}

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Returns the exit code. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine parser = new CommandLine(new ProvisionMain());
        ProfileCommands.all().forEach(parser::addSubcommand);
        DistributionCommands.all().forEach(parser::addSubcommand);
        int code = parser.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setOut(out)
                .setErr(err)
                .setParameterExceptionHandler((misuse, given) -> fail(
                        err,
                        USAGE,
                        misuse.getMessage() + "; see `"
                                + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help`"))
                .setExecutionExceptionHandler((failure, command, parsed) -> explain(err, failure))
                .execute(arguments);
        out.flush();
        return code;
    }

    private static int explain(PrintWriter err, Exception failure) throws Exception {
        Exception cause =
                failure instanceof UncheckedIOException wrapped ? requireNonNull(wrapped.getCause()) : failure;
        if (cause instanceof Refusal refusal) {
            return fail(err, refusal.code() == Refusal.Code.INVALID ? USAGE : FAILED, refusal.getMessage());
        } else if (cause instanceof IOException io) {
            return fail(err, io instanceof NoSuchFileException ? USAGE : FAILED, IoFailures.reason(io));
        }
        throw failure;
    }

    private static int fail(PrintWriter err, int code, String cause) {
        err.println("ducc: " + Texts.oneLine(cause));
        return code;
    }
}
