package pintail.frameworks.mesos;

import java.time.Duration;

/** What a framework says of itself as it subscribes. */
record FrameworkInfo(String name, String role, Duration failoverTimeout, String url, boolean wantsGpus) {}
