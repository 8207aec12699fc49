package pintail.provisioner.install;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.NodeName;
import pintail.protocol.provision.Host;
import pintail.protocol.state.Setting;
import pintail.protocol.text.Refusal;
import pintail.provisioner.config.ProvisionSettings;
import pintail.provisioner.hosts.HostRow;
import pintail.provisioner.hosts.HostTable;
import pintail.transport.Threads;

/**
 * The provisioner's background loop: it updates derived files, advances installs and reboots hosts. A site's commands
 * can be slow, so it has threads of its own.
 */
public final class ProvisionReconciler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProvisionReconciler.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final int REBOOTS_AT_ONCE = 16;

    private final ScheduledExecutorService ticks =
            Executors.newSingleThreadScheduledExecutor(Threads.named("provisioner"));
    private final ExecutorService reboots =
            Executors.newFixedThreadPool(REBOOTS_AT_ONCE, Threads.named("provisioner-reboot"));
    private final Set<NodeName> rebooting = ConcurrentHashMap.newKeySet();
    private final HostTable hosts;
    private final InstallManager installs;
    private final FileSync files;
    private final Optional<SiteCommand> reboot;

    private interface Task {
        void run() throws InterruptedException;
    }

    public ProvisionReconciler(HostTable hosts, InstallManager installs, FileSync files, ProvisionSettings settings) {
        this.hosts = hosts;
        this.installs = installs;
        this.files = files;
        this.reboot = settings.given(Setting.PROVISION_REBOOT).map(text -> new SiteCommand("reboot", text));
    }

    public void start() {
        var unused = ticks.scheduleWithFixedDelay(() -> attempt(this::tick), 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void tick() throws InterruptedException {
        List<NodeName> due = new ArrayList<>();
        for (NodeName name : hosts.underWay()) {
            attempt(() -> {
                if (installs.advance(name).progress().rebootDue() && reboot.isPresent()) {
                    due.add(name);
                }
            });
        }
        // The DHCP server must know the boot action before the machine asks.
        files.catchUp();
        if (files.problem().isEmpty()) {
            due.stream()
                    .filter(rebooting::add)
                    .forEach(name -> reboots.execute(() -> {
                        attempt(() -> reboot(hosts.get(name)));
                        rebooting.remove(name);
                    }));
        }
    }

    private void reboot(HostRow before) throws InterruptedException {
        if (!before.progress().rebootDue()) {
            return;
        }
        Host host = before.host();
        String problem = reboot.orElseThrow()
                .run(Map.of(
                        "DUCC_NODE",
                        host.name().value(),
                        "DUCC_NODE_ADDRESS",
                        host.address().toString(),
                        "DUCC_NODE_MAC",
                        host.mac().value()));
        hosts.update(
                host.name(),
                row -> row.progress().steps().equals(before.progress().steps())
                        ? row.with(row.progress().rebooted().withProblem(problem))
                        : row);
    }

    private static void attempt(Task task) {
        try {
            task.run();
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (Refusal passing) {
            LOG.debug("A step of provisioning waits", passing);
        } catch (RuntimeException failure) {
            LOG.error("A step of provisioning failed", failure);
        }
    }

    /** Interrupts nothing, since an interrupt would close the store's file. */
    @Override
    public void close() {
        ticks.shutdown();
        reboots.shutdown();
    }
}
