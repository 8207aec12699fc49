package pintail.orchestrator.usage;

/** The key of one account's usage in one interval of time. */
record Bucket(BucketSize size, UsageAccount account, long start) {}
