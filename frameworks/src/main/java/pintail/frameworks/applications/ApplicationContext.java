package pintail.frameworks.applications;

import java.util.Optional;
import java.util.function.Supplier;
import pintail.orchestrator.database.HeadAddress;

/** The settings and services that all applications share. {@code head} is empty until the web server listens. */
record ApplicationContext(ApplicationTimeouts timeouts, MasterTokens tokens, Supplier<Optional<HeadAddress>> head) {}
