package pintail.servicesmanager;

import static java.util.Objects.requireNonNull;

import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.admission.WorkControl;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.map.CommitParticipant;
import pintail.orchestrator.map.InstanceWorkload;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.writer.MapAccess;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.ShareId;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.servicesmanager.instances.HealthCheckEvaluator;
import pintail.servicesmanager.instances.InstanceLauncher;
import pintail.servicesmanager.publication.ServiceCatalog;
import pintail.servicesmanager.registry.ServiceRegistry;
import pintail.servicesmanager.registry.ServiceStore;
import pintail.servicesmanager.registry.SqlServiceStore;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/** Starts the services manager, and connects it to the orchestrator's writer, the broker and the clock. */
public final class ServicesManager implements CommitParticipant {
    private final ServiceStore store;
    private final InstanceLauncher instances;
    private final ServiceCatalog catalog;
    private final Settings settings;
    private final InstantSource clock;
    private @Nullable ServiceReconciler reconciler;

    ServicesManager(
            ServiceStore store,
            InstanceLauncher instances,
            ServiceCatalog catalog,
            Settings settings,
            InstantSource clock) {
        this.store = store;
        this.instances = instances;
        this.catalog = catalog;
        this.settings = settings;
        this.clock = clock;
    }

    public static ServiceController start(
            MapAccess access,
            WorkControl control,
            Database database,
            Messenger messenger,
            Settings settings,
            InstantSource clock) {
        MapWriter writer = access.writer();
        ServiceCatalog catalog = new ServiceCatalog(access.published());
        ServicesManager manager = new ServicesManager(
                new SqlServiceStore(database),
                new InstanceLauncher(control.factory(), control.accounting()),
                catalog,
                settings,
                clock);
        writer.attach(manager);
        control.admission().setServiceLookup(catalog);
        messenger.listen(QueueAddress.INSTANCE_REPORTS, InstanceReport.class, report -> {
            ShareId sidecar = report.sender().share();
            InstanceWorkload instance = access.published()
                    .find(sidecar.work())
                    .flatMap(work -> work.spec().as(InstanceWorkload.class))
                    .orElse(null);
            if (instance != null) {
                writer.offer(map -> manager.reconciler().onReport(map, sidecar, report.message()));
                if (instance.spec().hasPinger()) {
                    catalog.countsOf(instance.service())
                            .ifPresent(counts -> messenger.send(QueueAddress.process(sidecar), counts));
                }
            }
        });
        access.maintenance().everyWhileServing(HealthCheckEvaluator.TICK, "services", () -> {
            if (messenger.connected() && !catalog.isEmpty()) {
                writer.offer(map -> manager.reconciler()
                        .tick(
                                map,
                                process -> access.published().usageOf(process).waitsForFiles()));
            }
        });
        return new ServiceController(
                writer, manager, catalog, control.admission()::instance, control.submissions()::requireOpen);
    }

    /** For the writer's thread. */
    ServiceReconciler reconciler() {
        return requireNonNull(reconciler);
    }

    @Override
    public void restore(OrMap map) {
        reconciler = new ServiceReconciler(
                map, new ServiceRegistry(store, settings.count(Setting.FIRST_SERVICE_ID)), instances, settings, clock);
        reconciler.markDirty(catalog.names());
    }

    @Override
    public Optional<Runnable> settle(OrMap map) {
        reconciler().settle(map);
        return reconciler().registry().takeWrites();
    }

    @Override
    public void publish() {
        reconciler().publishTo(catalog);
    }
}
