package pintail.frameworks.mesos;

/** A framework's own name for one of its tasks. */
record TaskId(String value) {}
