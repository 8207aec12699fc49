package pintail.orchestrator;

import org.jspecify.annotations.Nullable;
import pintail.orchestrator.access.Accounts;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.scheduling.Demands;
import pintail.orchestrator.validation.Options;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.Refusal;
import pintail.protocol.UserName;
import pintail.resourcemanager.Feasibility;

/** The way from a request's options to work in the map: validation, a check that it could ever run, and the factory. */
public final class Intake {
    private final Validator validator;
    private final Accounts accounts;
    private final WorkFactory factory;
    private final Demands demands;
    private final PublishedMap published;

    public Intake(
            Validator validator, Accounts accounts, WorkFactory factory, Demands demands, PublishedMap published) {
        this.validator = validator;
        this.accounts = accounts;
        this.factory = factory;
        this.demands = demands;
        this.published = published;
    }

    Work submission(UserName user, Options options, @Nullable String requestKey) {
        return factory.draft(user, validator.submission(options, accounts.of(user)), requestKey);
    }

    Work retry(Work earlier, Options changes, @Nullable String requestKey) {
        return factory.draft(
                earlier.user(), validator.retry(earlier, changes, accounts.of(earlier.user())), requestKey);
    }

    Work change(Work work, Options changes) {
        return work.with(validator.change(work, changes));
    }

    void checkItCanRun(Work work) {
        Feasibility.obstacle(demands.of(work), published.nodes().values()).ifPresent(obstacle -> {
            throw Refusal.invalid(obstacle);
        });
    }

    Work dryRun(Work draft) {
        checkItCanRun(draft);
        return draft.with(draft.status().withWaiting("it would be accepted"));
    }

    Work create(OrMap map, Work draft) {
        return factory.create(map, draft);
    }
}
