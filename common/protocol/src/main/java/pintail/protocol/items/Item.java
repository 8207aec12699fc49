package pintail.protocol.items;

/** One piece of a job's work, and how many of its earlier runs failed. */
public record Item(long index, String text, Tries tries) {
    /** Runs that reported failure, and runs whose process died. Preempted runs are not counted. */
    public record Tries(int failures, int deaths) {
        public static final Tries NONE = new Tries(0, 0);
    }

    /** The number of its next run, from 1. */
    public int attempt() {
        return 1 + tries.failures + tries.deaths;
    }

    /** Whether it may have killed a process, and so must run with nothing beside it. */
    public boolean suspect() {
        return tries.deaths > 0;
    }
}
