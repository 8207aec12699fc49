package pintail.frameworks.applications;

import java.util.Optional;
import java.util.function.Supplier;
import pintail.orchestrator.database.HeadAddress;

/** What every application shares. {@code head} is empty until the web server listens. */
record ApplicationContext(Timeouts timeouts, MasterTokens tokens, Supplier<Optional<HeadAddress>> head) {}
