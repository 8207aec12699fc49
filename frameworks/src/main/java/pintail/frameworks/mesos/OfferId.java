package pintail.frameworks.mesos;

import pintail.protocol.ShareId;

/** Made from the offer's first share, whose id is never used again. */
record OfferId(String value) {
    static OfferId of(ShareId first) {
        return new OfferId("offer-" + first);
    }
}
