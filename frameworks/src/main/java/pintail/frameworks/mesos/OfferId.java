package pintail.frameworks.mesos;

import pintail.protocol.ShareId;

/** An offer's id. It is made from the offer's first share, whose id is never used again. */
record OfferId(String value) {
    static OfferId of(ShareId first) {
        return new OfferId("offer-" + first);
    }
}
