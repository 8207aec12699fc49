package pintail.head.restore;

import ch.qos.logback.classic.LoggerContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pintail.orchestrator.store.BackupFile;
import pintail.protocol.Json;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;
import pintail.protocol.units.Counts;

/** {@code ducc restore}. */
@Command(
        name = "ducc restore",
        description = "Makes the state folder a new incarnation of the cluster in a backup. `ducc up` then starts it.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footer = """

                Examples:
                  ducc restore pintail.zip && ducc up
                  DUCC_STATE=/tmp/trial ducc restore --trial pintail.zip

                Unfinished jobs resume from their journals, reservations end, and old tokens stop working.
                The state folder is DUCC_STATE, else ~/.local/state/ducc. duccbook/backup.md has the details.""")
public final class RestoreMain {
    private static final int FAILED = 1;
    private static final int USAGE = 2;

    @Parameters(paramLabel = "FILE", description = "What `ducc backup` wrote")
    private Path file = Path.of("");

    @Option(names = "--force", description = "Replace a store that is there, and keep it aside")
    private boolean force;

    @Option(
            names = "--trial",
            description = "End all work and schedules, so as not to disturb a cluster that still runs")
    private boolean trial;

    @Option(names = "--json", description = "Print JSON")
    private boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help")
    private boolean help;

    private RestoreMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        // The store logs to stdout, which is for results, and each of its failures reaches the user as a refusal.
        ((LoggerContext) LoggerFactory.getILoggerFactory()).stop();
        RestoreMain command = new RestoreMain();
        CommandLine parser = new CommandLine(command).setExpandAtFiles(false);
        try {
            parser.parseArgs(arguments);
            if (command.help) {
                parser.usage(System.out, CommandLine.Help.Ansi.OFF);
            } else {
                command.restore();
            }
        } catch (CommandLine.ParameterException wrong) {
            exit(USAGE, wrong.getMessage() + "; see `ducc restore --help`");
        } catch (NoSuchFileException missing) {
            exit(FAILED, missing.getMessage() + ": no such file or folder");
        } catch (AccessDeniedException closed) {
            exit(FAILED, closed.getMessage() + ": permission denied");
        } catch (IOException | UncheckedIOException | Refusal failure) {
            exit(FAILED, String.valueOf(failure.getMessage()));
        }
    }

    private void restore() throws IOException, InterruptedException {
        Path state = variable("DUCC_STATE")
                .map(Path::of)
                .orElseGet(() -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".local/state/ducc"))
                .toAbsolutePath();
        try (BackupFile backup = BackupFile.open(file);
                Restoration restoration = new Restoration(state)) {
            Restoration.Result result = restoration.restore(backup, force, trial, Clock.tickMillis(ZoneOffset.UTC));
            System.out.println(json ? Json.write(result) : describe(result, state));
        }
    }

    private static String describe(Restoration.Result result, Path state) {
        return "Restored the cluster as of " + result.taken().truncatedTo(ChronoUnit.SECONDS) + " in " + state + "\n"
                + "Of the unfinished work, " + Counts.of(result.work().resumed(), "job") + " will resume and "
                + result.work().ended() + " ended; new ids start at "
                + result.work().nextId() + "\n"
                + (result.replaced() == null ? "" : "What it replaced is in " + result.replaced() + "\n")
                + (result.replacedSchema() == null
                        ? ""
                        : "The database's old tables are in the schema " + result.replacedSchema() + "\n")
                + (result.settingsDropped().isEmpty()
                        ? ""
                        : "This folder keeps its own " + String.join(", ", result.settingsDropped()) + "\n")
                + "Start it with `ducc up`";
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    private static void exit(int code, String why) {
        System.err.println("ducc: " + Texts.oneLine(why));
        System.exit(code);
    }
}
