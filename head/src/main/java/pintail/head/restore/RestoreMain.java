package pintail.head.restore;

import ch.qos.logback.classic.LoggerContext;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pintail.head.OfflineCommand;
import pintail.orchestrator.backup.BackupFile;
import pintail.protocol.Json;
import pintail.protocol.units.Counts;

/** The command {@code ducc restore}, which puts a backup into a state folder. */
@Command(
        name = "ducc restore",
        description = "Makes the state folder a new incarnation of the cluster in a backup. `ducc up` then starts it.",
        footer = """

                Examples:
                  ducc restore pintail.zip && ducc up && ducc release --all
                  DUCC_STATE=/tmp/trial ducc restore --trial pintail.zip

                Jobs, schedules and services are held until `ducc release`. Reservations end, and old tokens stop working.
                The state folder is DUCC_STATE, else ~/.local/state/ducc. duccbook/backup.md has the details.""")
public final class RestoreMain extends OfflineCommand {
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

    private RestoreMain() {
        super(FAILED);
    }

    public static void main(String[] arguments) {
        // The store logs to stdout, which is for results, and each of its failures reaches the user as a refusal.
        ((LoggerContext) LoggerFactory.getILoggerFactory()).stop();
        new RestoreMain().runAndExit(arguments);
    }

    @Override
    protected String perform(PrintWriter warnings) throws IOException, InterruptedException {
        Path state = variable("DUCC_STATE")
                .map(Path::of)
                .orElseGet(() -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".local/state/ducc"))
                .toAbsolutePath();
        try (BackupFile backup = BackupFile.open(file);
                Restoration restoration = new Restoration(state)) {
            Restoration.Result result = restoration.restore(backup, force, trial, Clock.tickMillis(ZoneOffset.UTC));
            return json ? Json.write(result) : describe(result, state);
        }
    }

    private static String describe(Restoration.Result result, Path state) {
        return "Restored the cluster as of " + result.taken().truncatedTo(ChronoUnit.SECONDS) + " in " + state + "\n"
                + "Of the unfinished work, " + Counts.of(result.work().resumed(), "job")
                + " will resume when released and "
                + result.work().ended() + " ended; new ids start at "
                + result.work().nextId() + "\n"
                + (result.replaced() == null ? "" : "What it replaced is in " + result.replaced() + "\n")
                + (result.replacedSchema() == null
                        ? ""
                        : "The database's old tables are in the schema " + result.replacedSchema() + "\n")
                + (result.settingsDropped().isEmpty()
                        ? ""
                        : "This folder keeps its own " + String.join(", ", result.settingsDropped()) + "\n")
                + "Start it with `ducc up`. Jobs, schedules and services are held: `ducc release` lists them";
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }
}
