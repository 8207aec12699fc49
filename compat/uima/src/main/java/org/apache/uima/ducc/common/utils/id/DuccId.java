package org.apache.uima.ducc.common.utils.id;

/** Named by the logger's methods, to which pingers pass null for it. */
public class DuccId {
    private final long friendly;

    public DuccId(long friendly) {
        this.friendly = friendly;
    }

    public long getFriendly() {
        return friendly;
    }

    @Override
    public String toString() {
        return Long.toString(friendly);
    }
}
