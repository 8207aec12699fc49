package pintail.orchestrator.usage;

/** Where one account's use in one stretch of time is kept. */
record Bucket(BucketSize size, UsageAccount account, long start) {}
