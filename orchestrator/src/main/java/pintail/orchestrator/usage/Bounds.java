package pintail.orchestrator.usage;

import pintail.protocol.Quota;

/** A pool's quota and guarantee. */
record Bounds(Quota quota, Quota guarantee) {
    static final Bounds NONE = new Bounds(Quota.NONE, Quota.NONE);
}
