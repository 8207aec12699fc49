package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import pintail.frameworks.Desk;
import pintail.frameworks.Shelf;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.protocol.applications.ApplicationId;

/** The applications' shelves, for one load of the map. */
final class Records {
    private static final int MOST_ENDED = 1000;

    final Desk desk;
    final Shelf<FrameworkLaunch> masters;
    final Shelf<Conversation> conversations;
    final Shelf<Container> containers;
    private final Shelf<Application> applications;
    private final ApplicationCatalog catalog;

    Records(Desk desk, ApplicationCatalog catalog) {
        this.desk = desk;
        this.catalog = catalog;
        applications = desk.shelf("application", Application.class);
        masters = desk.shelf("application-master", FrameworkLaunch.class);
        conversations = desk.shelf("application-conversation", Conversation.class);
        containers = desk.shelf("application-container", Container.class);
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
        desk.afterCommit(() -> catalog.put(application));
    }

    void conclude(Application application, Application.Outcome outcome) {
        masters.remove(application.id().value());
        conversations.remove(application.id().value());
        List<Application> ended = all(other -> other.outcome() != null);
        if (ended.size() >= MOST_ENDED) {
            forget(Collections.min(
                    ended,
                    Comparator.comparing(
                            other -> requireNonNull(other.outcome()).at())));
        }
        save(application.with(outcome));
    }

    void forget(Application application) {
        applications.remove(application.id().value());
        desk.afterCommit(() -> catalog.remove(application));
    }
}
