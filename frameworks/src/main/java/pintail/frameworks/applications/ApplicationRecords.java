package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.RecordStore;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.protocol.applications.ApplicationId;

/** The stored records of all applications, for one load of the map. */
final class ApplicationRecords {
    private static final int MAX_ENDED = 1000;

    final FrameworkContext context;
    final RecordStore<FrameworkLaunch> masters;
    final RecordStore<AllocateState> allocateStates;
    final RecordStore<Container> containers;
    private final RecordStore<Application> applications;
    private final ApplicationCatalog catalog;

    ApplicationRecords(FrameworkContext context, ApplicationCatalog catalog) {
        this.context = context;
        this.catalog = catalog;
        applications = context.store("application", Application.class);
        masters = context.store("application-master", FrameworkLaunch.class);
        allocateStates = context.store("application-conversation", AllocateState.class);
        containers = context.store("application-container", Container.class);
        catalog.replaceAll(applications.all());
    }

    Optional<Application> find(ApplicationId id) {
        return applications.find(id.value());
    }

    Application get(ApplicationId id) {
        return find(id).orElseThrow(() -> ApplicationCatalog.absent(id.value()));
    }

    /** The oldest first. */
    List<Application> all(Predicate<Application> condition) {
        return applications.all().values().stream().filter(condition).toList();
    }

    void save(Application application) {
        applications.put(application.id().value(), application);
        context.afterCommit(() -> catalog.put(application));
    }

    void conclude(Application application, Application.Outcome outcome) {
        masters.remove(application.id().value());
        allocateStates.remove(application.id().value());
        List<Application> ended = all(other -> other.outcome() != null);
        if (ended.size() >= MAX_ENDED) {
            forget(Collections.min(
                    ended,
                    Comparator.comparing(
                            other -> requireNonNull(other.outcome()).at())));
        }
        save(application.with(outcome));
    }

    void forget(Application application) {
        applications.remove(application.id().value());
        context.afterCommit(() -> catalog.remove(application));
    }
}
