package pintail.provisioner.install;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.state.Setting;
import pintail.protocol.text.Refusal;
import pintail.provisioner.config.InstallNetwork;
import pintail.provisioner.config.ProvisionSettings;
import pintail.provisioner.derived.DerivedFiles;
import pintail.provisioner.hosts.HostTable;

/** Keeps the derived files in step with the node database, and has the site's servers reload them. */
public final class FileSync {
    private static final Logger LOG = LoggerFactory.getLogger(FileSync.class);
    private static final Duration RETRY = Duration.ofSeconds(10);

    private final HostTable hosts;
    private final DerivedFiles files;
    private final ProvisionSettings settings;
    private final InstantSource clock;
    private long synced = -1;
    private boolean reloadDue = true;
    private Instant retry = Instant.MAX;
    private volatile String problem = "";

    public FileSync(HostTable hosts, InstallNetwork network, ProvisionSettings settings, InstantSource clock) {
        this.hosts = hosts;
        this.files = new DerivedFiles(settings.folder(), network);
        this.settings = settings;
        this.clock = clock;
    }

    /** Empty if the last attempt went well. */
    public String problem() {
        return problem;
    }

    /** Many changes share one rewrite and one reload. */
    public synchronized void catchUp() throws InterruptedException {
        if (synced != hosts.version() || clock.instant().isAfter(retry)) {
            sync();
        }
    }

    /** Also reloads if no file has changed. */
    public synchronized void force() throws InterruptedException {
        reloadDue = true;
        sync();
    }

    private void sync() throws InterruptedException {
        synced = hosts.version();
        String outcome = writeAndReload();
        if (!outcome.isEmpty() && !outcome.equals(problem)) {
            LOG.warn("Provisioning: {}", outcome);
        }
        reloadDue = !outcome.isEmpty();
        retry = reloadDue ? clock.instant().plus(RETRY) : Instant.MAX;
        problem = outcome;
    }

    private String writeAndReload() throws InterruptedException {
        try {
            reloadDue |= files.write(hosts.hosts());
        } catch (IOException | Refusal failure) {
            return "the derived files could not be written: "
                    + (failure instanceof Refusal ? failure.getMessage() : failure);
        }
        Optional<String> command = settings.given(Setting.PROVISION_RELOAD);
        return reloadDue && command.isPresent()
                ? new SiteCommand("reload", command.get())
                        .run(Map.of(
                                "DUCC_GENERATED",
                                DerivedFiles.generatedIn(settings.folder()).toString()))
                : "";
    }
}
